package dev.dwell.e2e.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dwell.e2e.agent.KnownWork;
import dev.dwell.e2e.agent.Puppet;
import dev.dwell.e2e.agent.Puppets;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RunTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void coversTheFirstMomentOfMain(Jdk jdk) {
        try (Child run = start(Jvm.on(jdk).command(KnownWork.class))) {
            Result result = run.finish().orFail();

            assertThat(result.out()).isEqualTo("finished\n");
            Path file = folder.resolve("out.dwell");
            assertThat(result.err().lines())
                    .containsExactly(
                            "Wrote " + file,
                            "Requests counted: " + (KnownWork.FAST_REQUESTS + KnownWork.SLOW_REQUESTS)
                                    + "; see 'dwell endpoints " + file + "'",
                            "Slow requests: " + KnownWork.SLOW_REQUESTS + "; see 'dwell slow " + file + "'");
        }
        assertThat(recording().weight("KnownWork.hotMethod"))
                .isCloseTo(KnownWork.HOT_MILLIS * 1e6, withinPercentage(10));
        assertThat(recording().slow().path("requests").findValuesAsText("name"))
                .containsExactlyElementsOf(Collections.nCopies(KnownWork.SLOW_REQUESTS, "GET /slow"));
    }

    @Test
    void passesInputAndExitStatusThroughAScript() {
        List<String> script = new ArrayList<>(List.of("sh", "-c", "\"$@\"", "sh"));
        script.addAll(Jvm.on(Jdk.current()).command(Puppet.class));
        try (Child run = Puppets.ready(start(script))) {
            Puppets.tell(run, "first");
            run.send("exit");

            assertThat(run.finish().status()).isEqualTo(7);
        }
        assertThat(recording().weight("Puppet.first")).isPositive();
    }

    @Test
    void passesASignalOnAndStillWritesTheFile() {
        try (Child run = Puppets.ready(start(Jvm.on(Jdk.current()).command(Puppet.class)))) {
            Puppets.tell(run, "first");
            run.signal("TERM");
            run.awaitOutput("Wrote ");

            assertThat(run.finish().status()).isEqualTo(143);
        }
        assertThat(recording().weight("Puppet.first")).isPositive();
    }

    @Test
    void aCommandWithoutAJvmIsAnError() {
        try (Child run = start(List.of("true"))) {
            Result result = run.finish();

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).startsWith("dwell: nothing was recorded").hasLineCount(1);
        }
    }

    @Test
    void agentPathIsTheAgent() {
        assertThat(Path.of(Cli.run("agent-path").orFail().out().strip()))
                .isAbsolute()
                .hasSameBinaryContentAs(Product.agentJar());
    }

    private Child start(List<String> command) {
        return Cli.start(Stream.concat(Stream.of("run", "-o", folder.resolve("out.dwell"), "--"), command.stream())
                .toArray());
    }

    private Recording recording() {
        return new Recording(folder.resolve("out.dwell"));
    }
}
