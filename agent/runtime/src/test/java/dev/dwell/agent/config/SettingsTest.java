package dev.dwell.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static Settings of(String arguments) {
        return new Settings(arguments, new Properties(), Map.of());
    }

    private static Properties properties(Map<String, String> values) {
        Properties properties = new Properties();
        properties.putAll(values);
        return properties;
    }

    @Test
    void anArgumentBeatsAPropertyWhichBeatsAVariable() {
        Settings settings = new Settings(
                "service=argument",
                properties(Map.of("dwell.service", "property", "dwell.file", "property")),
                Map.of("DWELL_SERVICE", "variable", "DWELL_FILE", "variable", "DWELL_SLOW_THRESHOLD", "1.5s"));

        assertThat(settings.text(Setting.SERVICE)).isEqualTo("argument");
        assertThat(settings.text(Setting.FILE)).isEqualTo("property");
        assertThat(settings.number(Setting.SLOW_THRESHOLD)).isEqualTo(1_500_000_000);
        assertThat(settings.problems()).isEmpty();
    }

    @Test
    void listsInArgumentsKeepTheirCommas() {
        Settings settings = of("events=cpu,wall,labels=zone=a,tier=b,dwell.buffer.size=2MB");

        assertThat(settings.list(Setting.EVENTS)).containsExactly("cpu", "wall");
        assertThat(settings.pairs(Setting.LABELS)).isEqualTo(Map.of("zone", "a", "tier", "b"));
        assertThat(settings.number(Setting.BUFFER_SIZE)).isEqualTo(2 * 1024 * 1024);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cpu.interval=10         | a duration with a unit
            cpu.interval=0ms        | from 1ms to 1s
            cpu.interval=9e99s      | a duration with a unit
            buffer.size=-1MB        | from 1KB to 1GB
            slow.max.active=many    | a whole number
            cpu.engine=perf         | auto, jfr-cpu-time, async, timer or jfr
            server=localhost:4141   | a URL such as
            labels=zone             | NAME=VALUE
            slow.thresholds=GET /=5 | a duration with a unit
            start.wait=yes          | true or false
            slow.treshold=1s        | unknown setting: slow.treshold
            """)
    void aWrongValueIsOneProblemThatSaysWhatIsExpected(String argument, String expected) {
        Settings settings = of(argument);

        assertThat(settings.problems()).singleElement().asString().contains(expected);
        assertThat(Setting.values()).noneMatch(settings::has);
    }

    @Test
    void problemsNeverRepeatASecret() {
        assertThat(of("token=top secret,server=http://me:secret@host").problems())
                .hasSize(2)
                .noneMatch(problem -> problem.contains("secret"));
    }

    @Test
    void exclusionsComeFirstAndThenTheFirstMatchingThreshold() {
        Thresholds thresholds =
                new Thresholds(of("slow.thresholds=GET /a/*/c=2s,GET /a*=3s,slow.exclude=*/stream,slow.threshold=1s"));

        assertThat(Stream.of("GET /a/b/c/c", "GET /a/b/cd", "GET /a/stream", "POST /a")
                        .map(thresholds::nanosFor))
                .containsExactly(2_000_000_000L, 3_000_000_000L, Thresholds.NEVER, 1_000_000_000L);
    }

    @Test
    void aTokenAfterAWrongSeparatorIsNotShown() {
        for (String arguments : List.of(
                "server=http://dwell:4141;token=hunter2",
                "server=http://dwell;token=hunter2",
                "server=http://dwell:4141,token:hunter2",
                "server=http://dwell:4141/base;token=hunter2",
                "upload.interval=5s token=hunter2",
                "upload.interval=5stoken=hunter2",
                "service=shop;dwell.token=hunter2",
                "service=shop,token:hunter2",
                "labels=zone=a&token=hunter2",
                "slow.thresholds=GET /a=1s;token=hunter2",
                "token:hunter2")) {
            Settings settings = of(arguments);

            assertThat(settings.has(Setting.SERVER)).as(arguments).isFalse();
            assertThat(Setting.values())
                    .noneMatch(setting -> settings.text(setting).contains("hunter2"));
            assertThat(settings.problems()).singleElement().asString().doesNotContain("hunter2");
        }
        assertThat(of("service=token-shop,slow.thresholds=refresh token=2s,slow.exclude=POST /oauth/token")
                        .problems())
                .isEmpty();
        for (String url : List.of("http://[::1]:4141", "https://dwell_server/base", "http://10.0.0.1:80")) {
            assertThat(of("server=" + url).url(Setting.SERVER)).isEqualTo(url);
        }
    }

    @Test
    void theServiceIsOpenTelemetrysOrElseTheProgramWithoutItsArguments() {
        Properties jar = properties(
                Map.of("java.class.path", "/my apps/shop.jar", "sun.java.command", "/my apps/shop.jar --password x/y"));
        Map<String, String> otel = Map.of("OTEL_RESOURCE_ATTRIBUTES", "service.name=cart,zone=eu%20west,team=a");

        assertThat(new Identity(of(""), jar, Map.of()).service(null)).isEqualTo("shop");
        assertThat(new Identity(of(""), jar, otel).service(null)).isEqualTo("cart");
        assertThat(new Identity(of("labels=team=b,host=web-1"), jar, otel).labels())
                .isEqualTo(Map.of("zone", "eu west", "team", "b", "host", "web-1"));
    }

    @Test
    void theManualListsEverySettingWithItsDefaultAndLimits() throws IOException {
        Map<String, String> rows = new HashMap<>();
        Pattern.compile("(?m)^\\| `(dwell\\.[a-z.]+)` \\|(.*)")
                .matcher(Files.readString(Path.of("../../docs/agent.md")))
                .results()
                .forEach(row -> rows.put(row.group(1), row.group(2)));

        assertThat(rows)
                .containsOnlyKeys(
                        Stream.of(Setting.values()).map(Setting::property).toList());
        for (Setting setting : Setting.values()) {
            assertThat(rows.get(setting.property()))
                    .startsWith(setting.fallback.isEmpty() ? " " : " `" + setting.fallback + "` |")
                    .contains(setting.least.isEmpty() ? "" : setting.least + " to " + setting.most);
        }
    }
}
