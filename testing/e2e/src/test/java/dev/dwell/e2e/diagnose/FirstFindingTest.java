package dev.dwell.e2e.diagnose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The causes in the JVM as a whole, and threads that only wait for work, on real JVMs. {@code bench/run findings} has all the programs. */
class FirstFindingTest {
    @TempDir
    Path folder;

    private JsonNode awaitRight(String name, Jdk jdk) {
        Diagnosed program = Diagnosed.named(name);
        AtomicReference<JsonNode> last = new AtomicReference<>();
        try (Child child = Child.start(program.command(Jvm.on(jdk), folder))) {
            child.awaitOutput("ready");
            await().atMost(Child.PATIENCE).pollInterval(Duration.ofSeconds(3)).untilAsserted(() -> {
                last.set(Cli.json("diagnose", folder));
                assertThat(program.isRight(last.get()))
                        .as(last.get().toString())
                        .isTrue();
            });
        }
        return last.get();
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void threadsThatWaitForWorkAreNotInTheLockProfile(Jdk jdk) {
        JsonNode first = awaitRight("monitor-among-idlers", jdk).at("/findings/0");

        assertThat(first.path("headline").asText())
                .isEqualTo("Lock contention in dev.dwell.e2e.diagnose.PlantedPrograms.reserve.");
        assertThat(first.at("/cost/text").asText()).endsWith("of the time of Steps.request");
        // Of two threads that take turns, one waits at a time. Twenty more wait for work.
        assertThat(first.at("/evidence/threadsWaiting").asDouble()).isBetween(0.4, 1.3);
        assertThat(Cli.json("share", "PlantedPrograms.reserve", folder, "--type", "lock")
                        .path("share")
                        .asDouble())
                .isGreaterThan(0.8);
    }

    @FullCheck
    @ParameterizedTest
    @ValueSource(
            strings = {"safepoints", "code-cache", "deoptimization", "class-loading", "logging", "semaphore-limit"})
    void theCauseIsFoundFirst(String program) {
        assertThat(awaitRight(program, Jdk.current()).at("/findings/0/advice").asText())
                .isNotEmpty();
    }
}
