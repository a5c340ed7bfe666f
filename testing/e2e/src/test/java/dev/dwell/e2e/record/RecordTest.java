package dev.dwell.e2e.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.agent.Puppet;
import dev.dwell.e2e.agent.Puppets;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Programs;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecordTest {
    @TempDir
    Path folder;

    @Test
    void saysThatHooksCostAJvmItsCompiledCodeAndSparesItWithoutThem() {
        Path log = folder.resolve("redefined.log");
        try (Child puppet =
                Puppets.start(Jvm.on(Jdk.current()).options("-Xlog:redefine+class+load=info:file=" + log))) {
            Puppets.tell(puppet, "busy");

            assertThat(record(puppet, "without.dwell", "--hooks", "none").err()).doesNotContain("compile its code");
            assertThat(log).isEmptyFile();
            assertThat(record(puppet, "with.dwell").err()).contains("compile its code again", "--hooks none");
            assertThat(log).content().contains("java.util.concurrent.ThreadPoolExecutor");
        }
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void recordsOneJvmRepeatedlyInEachFormatAndLeavesNothingBehind(Jdk jdk) throws IOException {
        try (Child puppet = Puppets.start(Jvm.on(jdk))) {
            Puppets.tell(puppet, "busy");

            assertThat(record(puppet, "out.dwell").out()).contains("Work.spin");
            record(puppet, "out.jfr");
            assertThat(record(puppet, "later.dwell", "-e", "cpu,wall").out())
                    .startsWith("cpu: ")
                    .contains("Work.spin");
            record(puppet, "out.html", "-e", "cpu,exception");
            Puppets.tell(puppet, "settle", "leftovers");

            assertThat(puppet.out()).contains("threads [] recordings []");
            assertThat(puppet.finish().orFail().err().lines())
                    .allMatch(line -> line.matches("WARNING: .*(agent|tool).*"));
        }
        Recording recording = new Recording(folder.resolve("out.dwell"));
        assertThat(recording.weight("Puppet.busy", "--request", "busy")).isPositive();
        assertThat(recording.weight("Puppet.busy", "--type", "alloc")).isPositive();
        assertThat(recording.top().findValuesAsText("event")).contains("jdk.ExecutionSample");
        assertThat(RecordingFile.readAllEvents(folder.resolve("out.jfr")))
                .anyMatch(event -> event.getEventType().getName().equals("jdk.ExecutionSample"));
        assertThat(folder.resolve("out.html")).content().contains("Puppet.busy");
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void sharesARunningAgentsSamplersWithoutTakingOrAddingAnything(Jdk jdk) {
        Path own = folder.resolve("own");
        try (Child puppet = Puppets.start(Jvm.on(jdk).agent("file=" + own, "events=cpu", "start.wait=true"))) {
            Puppets.tell(puppet, "first");
            assertThat(listed(puppet).path("agent").asBoolean()).isTrue();
            try (Child record = start(puppet, "-d", "10m", "-e", "cpu,wall")) {
                Puppets.tell(puppet, "second");
                record.signal("TERM");
                record.finish().orFail();
            }
            puppet.finish().orFail();
        }
        Recording recorded = new Recording(folder.resolve("out.dwell"));
        double burnt = Puppet.BURN_MILLIS * 1e6;

        assertThat(recorded.weight("Puppet.first")).isZero();
        assertThat(recorded.weight("Puppet.second")).isCloseTo(burnt, withinPercentage(25));
        assertThat(recorded.weight("Puppet.second", "--type", "wall")).isPositive();
        assertThat(new Recording(own).weight("Puppet.(first|second)")).isCloseTo(2 * burnt, withinPercentage(25));
        assertThat(Cli.run("top", own, "--type", "wall").status()).isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void recordsAJvmThatHasNoDirectMemoryLeftWithoutCollectingItsHeap(Jdk jdk) {
        Path log = folder.resolve("gc.log");
        try (Child puppet = Puppets.start(Jvm.on(jdk).options("-XX:MaxDirectMemorySize=1", "-Xlog:gc:file=" + log))) {
            Puppets.tell(puppet, "busy");

            Result result = record(puppet, "out.dwell", "-e", "cpu,alloc,lock,exception");

            assertThat(result.out()).contains("Work.spin", "of the process's CPU");
            assertThat(result.err().contains("exception: JFR needs direct memory"))
                    .isEqualTo(jdk.feature() < 24);
            assertThat(puppet.finish().orFail().err()).doesNotContain("dwell:");
        }
        assertThat(log).content().contains("Using").doesNotContain("System.gc()");
    }

    /** JFR aborts a JVM that has no file descriptor for its next chunk. */
    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void aJvmThatRunsOutOfFilesWhileJfrRecordsItRunsOn(Jdk jdk) {
        assertSurvivesWithoutFiles(jdk, "first");
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void aJvmWithItsOwnRecordingThatRunsOutOfFilesRunsOn(Jdk jdk) {
        assertSurvivesWithoutFiles(jdk, "record-everything", "first");

        assertThat(Cli.run("top", folder.resolve("out.dwell")).err())
                .contains("An interval of samples was lost", "another recording");
    }

    private void assertSurvivesWithoutFiles(Jdk jdk, String... before) {
        try (Child puppet = Puppets.start(Jvm.on(jdk).under("prlimit", "--nofile=1024"))) {
            try (Child record = start(puppet, "-d", "10m", "-e", "cpu,exception")) {
                assertThat(record.err()).contains("Recording cpu,exception");
                Puppets.tell(puppet, before);
                Puppets.tell(puppet, "use-up-files");
                record.signal("TERM");
                record.finish().orFail();
            }
            Puppets.tell(puppet, "free-files");

            assertThat(puppet.finish().orFail().out()).contains("no more files");
        }
        assertThat(new Recording(folder.resolve("out.dwell")).weight("Puppet.first"))
                .isPositive();
    }

    @Test
    void keepsWhatAJvmRecordedBeforeItExited() {
        try (Child puppet = Puppets.start(Jvm.on(Jdk.current()));
                Child record = start(puppet, "-d", "10m")) {
            Puppets.tell(puppet, "first");
            puppet.send("exit");

            assertThat(record.finish().orFail().err()).contains("ended the recording early");
        }
        assertThat(new Recording(folder.resolve("out.dwell")).weight("Puppet.first"))
                .isPositive();
    }

    @Test
    void aProcessThatIsNotAJvmIsRefusedAndNotSignalled() {
        try (Child shell =
                Child.start(List.of("sh", "-c", "trap 'echo signalled' QUIT; echo ready; read line; exit 0"))) {
            shell.awaitOutput("ready");
            Result result = Cli.run("record", shell.pid(), "-o", folder.resolve("out.dwell"));

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err().lines()).singleElement().asString().contains("is not a JVM");
            assertThat(shell.finish().orFail().out()).doesNotContain("signalled");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void anEventThatCannotBeHadIsOneLine() {
        try (Child puppet = Puppets.start(Jvm.on(Jdk.current()))) {
            Result result = Cli.run("record", puppet.pid(), "-e", "cpus", "-o", folder.resolve("out.dwell"));

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err().lines()).singleElement().asString().contains("cpus: there is no such event");
        }
    }

    @Test
    void psNamesTheProgramButNotItsArguments() {
        try (Child puppet = Puppets.ready(Jvm.on(Jdk.current()).start(Puppet.class, "--password=secret"))) {
            JsonNode jvm = listed(puppet);

            assertThat(jvm.path("program").asText()).isEqualTo(Puppet.class.getName());
            assertThat(jvm.path("agent").asBoolean()).isFalse();
        }
    }

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void rootRecordsAnotherUsersJvm(Jdk jdk) throws IOException {
        assumeTrue(Programs.isRoot(), "needs root");
        try (Child puppet =
                Puppets.ready(Child.start(Puppets.asNobody(Jvm.on(jdk).command(Puppet.class), folder)))) {
            Puppets.tell(puppet, "busy");
            record(puppet, "out.dwell");
            puppet.finish();
        }
        assertThat(new Recording(folder.resolve("out.dwell")).weight("Puppet.busy"))
                .isPositive();
    }

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void rootRecordsAJvmInOtherNamespacesWithItsOwnTmp(Jdk jdk) {
        List<String> container = List.of("unshare", "--pid", "--mount", "--fork", "--mount-proc", "--kill-child");
        assumeTrue(Puppets.canRun(container), "needs the right to make namespaces");
        // The classes may be under /tmp, so the repository is mounted back into the new one.
        String script =
                "cd \"$0\" && mount -t tmpfs none /tmp && mkdir -p \"$0\" && mount -c --bind . \"$0\" && exec \"$@\"";
        List<String> command = new ArrayList<>(container);
        command.addAll(List.of("sh", "-c", script, Product.root().toString()));
        command.addAll(Jvm.on(jdk).command(Puppet.class));
        try (Child outside = Puppets.ready(Child.start(command))) {
            Puppets.tell(outside, "busy");
            long pid = ProcessHandle.of(outside.pid())
                    .orElseThrow()
                    .children()
                    .findFirst()
                    .orElseThrow()
                    .pid();
            Cli.run("record", pid, "-d", "1s", "-o", folder.resolve("out.dwell"))
                    .orFail();
        }
        assertThat(new Recording(folder.resolve("out.dwell")).weight("Puppet.busy"))
                .isPositive();
    }

    private Result record(Child jvm, String file, Object... options) {
        Stream<Object> fixed = Stream.of("record", jvm.pid(), "-d", "1500ms", "-o", folder.resolve(file));
        return Cli.run(Stream.concat(fixed, Stream.of(options)).toArray()).orFail();
    }

    private Child start(Child jvm, Object... options) {
        Stream<Object> fixed = Stream.of("record", jvm.pid(), "-o", folder.resolve("out.dwell"));
        Child record = Cli.start(Stream.concat(fixed, Stream.of(options)).toArray());
        record.awaitOutput("Recording ");
        return record;
    }

    private static JsonNode listed(Child jvm) {
        return StreamSupport.stream(Cli.json("ps").path("jvms").spliterator(), false)
                .filter(each -> each.path("pid").asLong() == jvm.pid())
                .findFirst()
                .orElseThrow();
    }
}
