package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Programs;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent gets CPU samples whatever stands in its way, and says how. */
class EnginesTest {
    private static final double BURNT = Puppet.BURN_MILLIS * 1e6;

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    void executionSamplesAreLabelledAsBiased(Jdk jdk) {
        Puppets.run(agent(jdk, "cpu.engine=jfr", "events=cpu"), "first");
        JsonNode top = recording().top();

        assertThat(top.findValuesAsText("name")).contains(Puppet.class.getName() + ".first");
        assertThat(top.findValuesAsText("code")).anyMatch(code -> code.contains("biased"));
    }

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void findsAnotherFolderWhereTheNativeLibraryCannotRun(Jdk jdk) throws IOException {
        Path unusable = Files.createDirectory(folder.resolve("noexec"));
        List<String> java = agent(jdk, "tmp.dir=" + unusable).command(Puppet.class);
        List<String> command = new ArrayList<>(
                List.of("unshare", "--mount", "sh", "-c", "mount -t tmpfs -o noexec none \"$0\" && exec \"$@\""));
        command.add(unusable.toString());
        if (Puppets.canRun(command)) {
            command.addAll(java);
        } else {
            Files.delete(unusable);
            command = java;
        }
        try (Child puppet = Puppets.ready(Child.start(command))) {
            Puppets.tell(puppet, "busy", "first");

            assertThat(puppet.finish().orFail().err()).isEmpty();
        }
        assertThat(recording().weight("Puppet.first")).isPositive();
        assertThat(recording().weight("Puppet.busy", "--type", "alloc")).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"notes,old", "notes%p"})
    @FullCheck
    void aTemporaryFolderWhoseNameTheSamplerWouldMisreadIsPassedOver(String name) throws IOException {
        Path beside = Files.writeString(folder.resolve("notes"), "the user's");
        Path temporary = Files.createDirectory(folder.resolve(name));

        Result result = Puppets.run(agent(Jdk.current()).options("-Djava.io.tmpdir=" + temporary), "first");

        assertThat(result.err()).isEmpty();
        assertThat(beside).hasContent("the user's");
        assertThat(recording().weight("Puppet.first")).isPositive();
    }

    @Test
    @FullCheck
    void aLightThreadsCpuTimeAddsUpFromBatchToBatch() {
        agent(Jdk.current(), "upload.interval=1s", "events=cpu")
                .run(LightThreads.class)
                .orFail();

        assertLightThreadsAreSampled();
    }

    @Test
    void itDoesSoBesideAContendedLockAndWallSamples() {
        agent(Jdk.current(), "upload.interval=1s", "events=cpu,lock,wall")
                .run(LightThreads.class, "contended")
                .orFail();

        assertLightThreadsAreSampled();
        // Their sleeps go on over the ends of batches.
        assertThat(recording()
                        .top("--type", "wall", "--thread", "^light-")
                        .get("total")
                        .asDouble())
                .isCloseTo(
                        1e6 * LightThreads.THREADS * LightThreads.BURSTS * LightThreads.SLEEP_MILLIS,
                        withinPercentage(15));
    }

    private void assertLightThreadsAreSampled() {
        assertThat(recording().top("--thread", "^light-").get("total").asDouble())
                .isCloseTo(
                        1e6 * LightThreads.THREADS * LightThreads.BURSTS * LightThreads.BURST_MILLIS,
                        withinPercentage(30));
    }

    @Test
    @FullCheck
    void workThatKeepsStepWithTheKernelsTickIsStillSampled() {
        Jvm jvm = Jvm.on(Jdk.current())
                .agent("file=" + folder.resolve("probe"), "start.wait=true", "events=context-switches");
        assumeTrue(Puppets.run(jvm).err().isEmpty(), "needs perf events");

        Result result = agent(Jdk.current(), "upload.interval=1s", "events=cpu", "cpu.engine=timer")
                .run(FixedRateTasks.class)
                .orFail();
        JsonNode top = recording().top("--thread", "^task-");

        // The first second or two are the timer's.
        double used = Double.parseDouble(result.out().strip());
        assertThat(top.get("total").asDouble()).isBetween(0.65 * used, 1.1 * used);
    }

    @Test
    void aTimersSamplesAddUpToTheirThreadsClocks() {
        agent(Jdk.current(), "events=cpu", "cpu.engine=timer")
                .run(ShortJobs.class)
                .orFail();
        double used = 1e6 * ShortJobs.THREADS * ShortJobs.JOB_MILLIS;

        assertThat(recording().weight("ShortJobs.job")).isCloseTo(used, withinPercentage(10));
        assertThat(recording().top("--thread", "^job-").get("total").asDouble()).isCloseTo(used, withinPercentage(10));
    }

    @Test
    void besideAnotherAsyncProfilerItUsesJfrOnlyIfAsked() throws IOException {
        String other = "-agentpath:" + Product.asyncProfiler(folder.resolve("libasyncProfiler.so"));
        Jvm byDefault = Jvm.on(Jdk.current()).options(other).agent("file=" + folder.resolve("none"), "start.wait=true");

        assertThat(Puppets.run(byDefault).err().lines())
                .singleElement()
                .asString()
                .contains("Cannot use async-profiler", "another copy", "dwell.cpu.engine=jfr");

        Puppets.run(agent(Jdk.current(), "cpu.engine=jfr").options(other), "busy", "first");
        assertThat(recording().weight("Puppet.first")).isPositive();
        assertThat(recording().weight("Puppet.busy", "--type", "alloc")).isPositive();
    }

    @Test
    @FullCheck
    void switchesEngineWhenAnotherRecordingSilencesIt() {
        assumeTrue(Jdk.newest().feature() >= 25, "needs JDK 25");
        try (Child puppet = Puppets.start(agent(Jdk.newest(), "upload.interval=1s", "cpu.engine=jfr-cpu-time"))) {
            Puppets.tell(puppet, "record-at-a-rate", "busy");
            puppet.awaitOutput("CPU was used but no samples came: jfr-cpu-time .* switching to async");
            Puppets.tell(puppet, "first", "second");
            puppet.finish().orFail();
        }
        assertThat(recording().weight("Puppet.second")).isCloseTo(BURNT, withinPercentage(25));
        assertThat(recording().top().findValuesAsText("code")).contains("engine-switched");
    }

    @Test
    @FullCheck
    void leavesSigprofToWhoeverHadItFirst() {
        assumeTrue(Jdk.newest().feature() >= 25, "needs JDK 25");
        // Attached after JFR's CPU-time sampler has installed its handler.
        try (Child puppet = Puppets.start(Jvm.on(Jdk.newest()))) {
            Puppets.tell(puppet, "record-at-a-rate", "busy");
            Cli.run("record", puppet.pid(), "-d", "2s", "-o", folder.resolve("out.dwell"))
                    .orFail();
            Puppets.tell(puppet, "first");
        }
        assertThat(new Recording(folder.resolve("out.dwell")).weight("Puppet.busy"))
                .isPositive();
    }

    @Test
    void seesVirtualThreads() {
        List<Jdk> modern = Jdk.all().stream().filter(jdk -> jdk.feature() >= 21).toList();
        assumeTrue(!modern.isEmpty(), "needs JDK 21");
        for (Jdk jdk : modern) {
            Path out = folder.resolve(jdk.toString());
            Puppets.run(Jvm.on(jdk).agent("file=" + out, "start.wait=true"), "virtual");

            assertThat(new Recording(out).weight("Puppet.onVirtualThread"))
                    .as("%s", jdk)
                    .isGreaterThan(1e8);
        }
    }

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void recordsAPerfEventOrSaysWhyNot(Jdk jdk) {
        Result run = Puppets.run(agent(jdk, "events=cpu,page-faults"), "touch");

        if (run.err().isEmpty()) {
            assertThat(recording().weight("Puppet.touchPages", "--type", "page-faults"))
                    .isPositive();
        } else {
            assertThat(run.err().lines()).singleElement().asString().contains("Cannot record an event: page-faults: ");
        }
        assertThat(recording().weight("Puppet.touchPages")).isPositive();
        assertThat(recording().top().findValuesAsText("code")).noneMatch(code -> code.contains("biased"));
    }

    @Test
    void refusesHardwareEventsInOneLineWhereThereAreNoCounters() {
        assumeTrue(!Files.exists(Path.of("/sys/bus/event_source/devices/cpu")), "this machine has counters");
        assumeTrue(System.getProperty("os.arch").equals("amd64"), "counters have other names here");

        assertThat(Puppets.run(agent(Jdk.current(), "events=cpu,cache-misses"))
                        .err()
                        .lines())
                .singleElement()
                .asString()
                .contains("Cannot record an event: cache-misses", "no hardware counters", "page-faults");
    }

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void worksAsAnUnprivilegedUser(Jdk jdk) throws IOException {
        assumeTrue(Programs.isRoot(), "the other tests already run unprivileged");
        try (Child puppet =
                Puppets.ready(Child.start(Puppets.asNobody(agent(jdk).command(Puppet.class), folder)))) {
            Puppets.tell(puppet, "first");
            assertThat(puppet.finish().orFail().err()).isEmpty();
        }
        assertThat(Files.getAttribute(recording().files().get(0), "unix:uid")).isEqualTo(65534);
        assertThat(recording().weight("Puppet.first")).isCloseTo(BURNT, withinPercentage(25));
    }

    private Jvm agent(Jdk jdk, String... settings) {
        Jvm jvm = Jvm.on(jdk).agent(settings);
        return jvm.options("-Ddwell.file=" + folder.resolve("out"), "-Ddwell.start.wait=true");
    }

    private Recording recording() {
        return new Recording(folder.resolve("out"));
    }
}
