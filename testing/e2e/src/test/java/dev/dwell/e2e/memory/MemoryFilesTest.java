package dev.dwell.e2e.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Leaks in the files that JFR and async-profiler write by themselves. */
class MemoryFilesTest {
    private static final int SECONDS = 12;

    @TempDir
    Path folder;

    private Child start(String leak, int steps, String option) {
        return Jvm.on(Jdk.current())
                .options("-XX:+UseG1GC", "-Xmx256m", option + folder.resolve(leak + ".jfr"))
                .start(Leaks.class, leak, steps);
    }

    private JsonNode finding(String leak) {
        return Cli.json("memory", folder.resolve(leak + ".jfr")).at("/findings/0");
    }

    @Test
    @FullCheck
    void eachToolsSamplesNameTheLine() throws IOException {
        String profiler = "-agentpath:" + Product.asyncProfiler(folder.resolve("profiler.so")) + "=start,jfr,";
        String jfr = "-XX:StartFlightRecording=settings=profile,path-to-gc-roots=true,filename=";
        try (Child old = start("static-map", 200, jfr);
                Child explicit = start("explicit-gc", 100, jfr);
                Child live = start("listeners", 100, profiler + "alloc=256k,live,file=");
                Child malloc = start("deflater", 100, profiler + "nativemem=8191,chunktime=5s,file=")) {
            List<Child> all = List.of(old, explicit, live, malloc);
            all.forEach(program -> program.awaitOutput("ready"));
            // The length of the recordings.
            Work.sleep(SECONDS * 1000);
            all.forEach(program -> program.finish().orFail());
        }

        assertThat(finding("static-map").path("message").asText())
                .contains(
                        "leak",
                        "Leaks.login" + MemoryCommandTest.lineWith("SESSIONS.put("),
                        "Leaks.SESSIONS → HashMap → byte[]");
        assertThat(finding("explicit-gc").at("/evidence/caller").asText())
                .endsWith("Leaks.tidy" + MemoryCommandTest.lineWith("System.gc();"));
        JsonNode listeners = finding("listeners");
        assertThat(listeners.at("/evidence/line").asText())
                .endsWith("Leaks.subscribe" + MemoryCommandTest.lineWith("new long["));
        assertThat(listeners.at("/evidence/bytesPerSecond").asDouble())
                .isCloseTo(100.0 * Leaks.KEPT_BYTES, withinPercentage(60));
        JsonNode deflaters = finding("deflater");
        assertThat(deflaters.path("code").asText()).isEqualTo("native-leak");
        // zlib's manual gives 256 KB for each at the default settings.
        assertThat(deflaters.at("/evidence/bytesPerSecond").asDouble())
                .isCloseTo(20.0 * (256 << 10), withinPercentage(25));
    }
}
