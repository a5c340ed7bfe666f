package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GeneratedClassesTest {
    /** Of 1,000 methods each, so that their ids would take 40 MB, and then 80 MB more. */
    private static final int FIRST = 5_000;

    private static final int ALL = 15_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void theirMethodIdsStopTakingMemoryAndTheProfileSaysSo(Jdk jdk) {
        Result result =
                endWithoutGrowth(start(Jvm.on(jdk).agent("file=" + folder, "start.wait=true", "upload.interval=1s")));

        assertThat(result.err()).hasLineCount(1).contains("Too many classes");
        assertThat(new Recording(folder).top().get("notes").findValuesAsText("code"))
                .contains("unnamed-methods");
    }

    @Test
    void norDoTheyGrowAfterARecordingHasEnded() {
        try (Child program = start(Jvm.on(Jdk.current()))) {
            Cli.run("record", program.pid(), "--duration", "1s", "-o", folder.resolve("out.dwell"))
                    .orFail();

            endWithoutGrowth(program);
        }
    }

    private static Child start(Jvm jvm) {
        Child program = jvm.options("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1")
                .start(GeneratesClasses.class);
        program.awaitOutput("ready");
        return program;
    }

    private static Result endWithoutGrowth(Child program) {
        try (program) {
            int before = megabytesAfter(FIRST, program);
            assertThat(megabytesAfter(ALL, program) - before).isLessThan(30);
            program.send("exit");
            Result result = program.finish().orFail();
            assertThat(result.out()).as("only its own lines").hasLineCount(3);
            return result;
        }
    }

    private static int megabytesAfter(int classes, Child program) {
        program.send(String.valueOf(classes));
        return Integer.parseInt(
                program.awaitOutput(classes + " classes, (\\d+) MB").group(1));
    }
}
