package dev.dwell.e2e.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.agent.KnownAmounts;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Recording;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Other tools' recordings of work whose amount is known. */
class WeightsTest {
    @TempDir
    Path folder;

    private Path recordWithJfr(String work) {
        Assumptions.assumeTrue(Jdk.newest().feature() >= 25, "needs JDK 25");
        Path file = folder.resolve(work + ".jfr");
        Jvm.on(Jdk.newest())
                .options("-XX:StartFlightRecording:filename=" + file)
                .run(KnownAmounts.class, work)
                .orFail();
        return file;
    }

    @Test
    void asyncProfilersSamplesOfLargeObjectsAreUnbiasedAndItsCutStacksAreMarked() throws IOException {
        Path file = folder.resolve("async.jfr");
        Jvm.on(Jdk.current())
                .options("-agentpath:" + Product.asyncProfiler(folder.resolve("async.so"))
                        + "=start,event=alloc,jstackdepth=100,file=" + file)
                .run(KnownAmounts.class, "arrays")
                .orFail();

        assertThat(Cli.json("share", "arrays", file, "--type", "alloc")
                        .get("weight")
                        .asDouble())
                .isCloseTo(1000 << 20, withinPercentage(10));
        assertThat(Cli.json("top", file, "--type", "alloc", "--focus", "deep")
                        .at("/trust/truncated")
                        .asDouble())
                .isEqualTo(1);
    }

    /** Each thread that starts seeds the JVM's sampler anew. */
    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void threadsThatComeAndGoDoNotSkewTheAgentsAllocation(Jdk jdk) {
        Path out = folder.resolve("out");
        Jvm.on(jdk)
                .agent("file=" + out, "start.wait=true")
                .run(KnownAmounts.class, "churn")
                .orFail();
        Recording recording = new Recording(out);

        assertThat(recording.weight("onMain", "--type", "alloc")).isCloseTo(1000 << 20, withinPercentage(5));
        assertThat(recording.top("--type", "alloc").get("notes").findValuesAsText("code"))
                .contains("short-lived-threads");
        assertThat(recording.top().get("notes").findValuesAsText("code")).contains("short-lived-threads");
    }

    @Test
    void aThrottledStormOfExceptionsIsScaledAndASocketsWaitIsIo() {
        Path file = recordWithJfr("storm");
        JsonNode thrown = Cli.json("top", file, "--type", "exception");
        JsonNode io = Cli.json("top", file, "--type", "io", "--focus", "KnownAmounts.read");

        assertThat(thrown.get("samples").asLong()).isLessThan(3000);
        assertThat(thrown.get("total").asDouble()).isCloseTo(35_000, withinPercentage(25));
        assertThat(io.get("total").asDouble()).isBetween(2e8, 3e9);
        assertThat(io.get("notes").findValuesAsText("code")).contains("under-threshold");
    }

    @Test
    void aVirtualThreadForEachRequestLosesNoAllocation() {
        assertThat(Cli.json("top", recordWithJfr("virtual"), "--type", "alloc")
                        .get("total")
                        .asDouble())
                .isCloseTo(2000.0 * (1 << 20), withinPercentage(15));
    }
}
