package dev.dwell.e2e.otel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.e2e.agent.KnownWork;
import dev.dwell.e2e.agent.SdkApplication;
import dev.dwell.e2e.agent.WebArchive;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Requests that reach the agent neither through its own copy of the API nor through OpenTelemetry's agent. */
class OtherWaysInTest {
    @TempDir
    Path out;

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    void theSdkAloneNeedsOneLine(Jdk jdk) {
        Jvm jvm = Jvm.on(jdk)
                .agent(
                        "file=" + out,
                        "events=none",
                        "start.wait=true",
                        "app.packages=" + SdkApplication.class.getName());
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.contains("opentelemetry") && !entry.contains("javaagent"))
                .forEach(entry -> jvm.classPath(Path.of(entry)));
        String trace = jvm.run(SdkApplication.class).orFail().out();

        assertThat(new Recording(out).slow("--trace", trace).path("requests"))
                .singleElement()
                .satisfies(request -> {
                    assertThat(request.path("name").asText()).isEqualTo("process order");
                    assertThat(request.path("culprit").asText()).endsWith("SdkApplication.store");
                    assertThat(request.at("/labels/tenant").asText()).isEqualTo("acme");
                });
    }

    @Test
    void aWebApplicationMayBringItsOwnCopyOfTheApi() {
        Jvm.on(Jdk.current())
                .agent("file=" + out, "events=none")
                .run(WebArchive.class)
                .orFail();

        assertThat(new Recording(out).slow("--label", "tenant=acme").path("requests"))
                .hasSize(KnownWork.SLOW_REQUESTS);
    }
}
