package dev.dwell.formats.sar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.core.Units;
import dev.dwell.core.diagnose.UseReport;
import dev.dwell.core.resources.Usage;
import dev.dwell.formats.json.Json;
import dev.dwell.formats.text.AsSaved;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

public class SarReaderTest {
    public static final String MIDNIGHT = """
            Linux 6.1.0 (host) \t01/31/26 \t_x86_64_\t(4 CPU)

            11:58:00 PM     CPU     %user     %nice   %system   %iowait    %steal     %idle
            11:59:00 PM     all     80.00      0.00     10.00      5.00      0.00      5.00
            11:59:00 PM       0     10.00      0.00      0.00      0.00      0.00     90.00
            12:02:00 AM     all     20.00      0.00      5.00      0.00      5.00     70.00
            Average:        all      1.00      0.00      1.00      0.00      0.00     98.00

            11:58:00 PM       tps     %util      DEV
            11:59:00 PM     10.00     99.00      sda
            12:02:00 AM     10.00     95.00      sda
            """;

    static Stream<List<String>> forms() throws IOException {
        return Stream.concat(
                AsSaved.variants(MIDNIGHT),
                AsSaved.variants(MIDNIGHT.replace(".00", ",00")
                        .replace("01/31/26", "31.01.2026")
                        .replaceAll("11:(\\S+) PM", "23:$1")
                        .replaceAll("12:(\\S+) AM", "00:$1")));
    }

    private static UseReport report(List<String> lines) {
        SarReader.Result sar = SarReader.read(lines);
        return UseReport.of(List.of(sar.usage()), sar.notes());
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("forms")
    void intervalsAreWeighedByTheirLengthAcrossMidnight(List<String> lines) {
        UseReport report = report(lines);

        assertThat(SarReader.read(lines).usage())
                .extracting(usage -> Units.instant(usage.endNanos()).toString())
                .containsExactly("2026-01-31T23:59:00Z", "2026-02-01T00:02:00Z");
        assertThat(report.resources().get(0).utilization()).isCloseTo((0.9 + 3 * 0.3) / 4, within(1e-9));
        assertThat(report.resources().get(1).utilization()).isNull();
        assertThat(report.bottleneck()).isEqualTo("disk");
        assertThat(report.notes().get(0).message()).contains("2026-01-31");
    }

    @Test
    void aMissingTableIsNamedByItsOption() {
        assertThat(Json.text(report(MIDNIGHT.lines().toList()).resources().get(1)))
                .contains("no row of sar -r gives it", "no row of sar -W gives it");
    }

    @Test
    void timeAcrossARestartIsLeftOut() {
        List<Usage> usage = SarReader.read(List.of(
                        "10:00:00 CPU %user %idle",
                        "10:10:00 all 50.00 50.00",
                        "13:00:00 LINUX RESTART",
                        "13:10:00 CPU %user %idle",
                        "13:20:00 all 10.00 90.00"))
                .usage();

        assertThat(usage).extracting(Usage::durationNanos).containsExactly(600_000_000_000L, 600_000_000_000L);
    }

    @ParameterizedTest
    @CsvSource({"pkb-ampm-steal.txt,1.0,cpu", "ksar-hpux.txt,0.35,", "ksar-sysstat-10.1.5.txt,0.0,"})
    void realFilesGiveTheUtilizationThatTheyShow(String file, double cpu, String bottleneck) {
        UseReport report = report(AsSaved.corpus("sar/" + file));

        assertThat(report.resources().get(0).utilization()).isCloseTo(cpu, within(0.02));
        assertThat(report.bottleneck()).isEqualTo(bottleneck);
    }

    @Test
    void aGermanFileReadsAsItsEnglishTwin() {
        assertThat(SarReader.read(AsSaved.corpus("sar/made-sysstat12-de_DE.txt"))
                        .usage())
                .hasSize(3)
                .isEqualTo(SarReader.read(AsSaved.corpus("sar/made-sysstat12-C.txt"))
                        .usage());
    }
}
