package dev.dwell.e2e.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.agent.Puppets;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A JVM that is short of memory or threads survives the commands that attach. */
class HeadroomTest {
    @TempDir
    Path folder;

    private Path group;

    @AfterEach
    void deleteGroup() {
        await().until(() ->
                group == null || !group.toFile().exists() || group.toFile().delete());
    }

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void littleMetaspace(Jdk jdk) {
        try (Child puppet =
                Puppets.start(Jvm.on(jdk).options("-XX:MaxMetaspaceSize=9m", "-XX:+ExitOnOutOfMemoryError"))) {
            Result result = record(puppet, "-e", "cpu,exception");
            JsonNode diagnosis = Cli.json("diagnose", puppet.pid(), "-d", "2s");

            assertThat(puppet.finish().status()).as(puppet.out()).isZero();
            assertRefused(result, "MaxMetaspaceSize");
            assertThat(diagnosis.path("notes").toString()).contains("not-sampled", "MaxMetaspaceSize");
        }
    }

    @Test
    void littleHeap() {
        try (Child puppet = Puppets.start(Jvm.on(Jdk.current()).options("-Xmx10m", "-XX:+UseG1GC"))) {
            assertRefused(record(puppet), "the heap has", "--force");
        }
    }

    @Test
    void aContainerThatIsNearlyFull() throws IOException {
        try (Child puppet = startInGroup(Jvm.on(Jdk.current()), "memory")) {
            setLimit("memory.limit_in_bytes", "memory.usage_in_bytes", 16 << 20);

            Result refused = record(puppet);
            JsonNode diagnosis = Cli.json("diagnose", puppet.pid(), "-d", "2s");

            assertThat(puppet.finish().status()).isZero();
            assertRefused(refused, "container has", "--force");
            assertThat(diagnosis.path("notes").findValuesAsText("code")).contains("not-sampled");
        }
    }

    @Test
    void littleAddressSpace() throws IOException {
        try (Child puppet = Puppets.start(Jvm.on(Jdk.current()))) {
            long usedKilobytes = Files.readAllLines(Path.of("/proc/" + puppet.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmSize:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
            String limit = "--as=" + ((usedKilobytes << 10) + (12 << 20));
            try (Child prlimit = Child.start(List.of("prlimit", "--pid=" + puppet.pid(), limit))) {
                prlimit.finish().orFail();
            }

            Result refused = record(puppet);

            assertThat(puppet.finish().status()).as(puppet.out()).isZero();
            assertRefused(refused, "ulimit -v", "--force");
        }
    }

    @Test
    void forceRecordsAllTheSame() throws IOException {
        try (Child puppet = startInGroup(Jvm.on(Jdk.current()), "pids")) {
            Puppets.tell(puppet, "busy");
            setLimit("pids.max", "pids.current", 16);

            assertRefused(record(puppet), "more threads", "--force");
            assertThat(record(puppet, "--force").orFail().out()).contains("Work.spin");
            assertThat(puppet.finish().status()).isZero();
        }
    }

    @Test
    void noThreadLeftForTheAttachListener() throws IOException {
        try (Child puppet = startInGroup(Jvm.on(Jdk.current()), "pids")) {
            setLimit("pids.max", "pids.current", 0);

            List<Result> refused = List.of(record(puppet, "--force"), Cli.run("threads", puppet.pid()));
            JsonNode diagnosis = Cli.json("diagnose", puppet.pid(), "-d", "2s");

            assertThat(puppet.finish().status()).as(puppet.out()).isZero();
            refused.forEach(result -> assertRefused(result, "limit of threads", "kill -QUIT"));
            assertThat(diagnosis.path("notes").findValuesAsText("code")).contains("not-sampled");
        }
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void anAgentThatGotNoThreadWorksOnceThereAreSome(Jdk jdk) throws IOException {
        try (Child puppet = startInGroup(Jvm.on(jdk), "pids")) {
            Puppets.tell(puppet, "busy");
            Cli.run("threads", puppet.pid()).orFail();
            Files.writeString(group.resolve("pids.max"), "1");

            assertRefused(record(puppet), "more threads", "--force");
            assertRefused(record(puppet, "--force"), "unable to create native thread");
            Files.writeString(group.resolve("pids.max"), "max");

            assertThat(record(puppet).orFail().out()).contains("Work.spin");
            assertThat(puppet.finish().status()).isZero();
        }
    }

    /** The group lies inside this process's own, whose limits go on binding it. */
    private Child startInGroup(Jvm jvm, String controller) throws IOException {
        String own = Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                .filter(line -> line.contains(":" + controller + ":"))
                .map(line -> line.split(":", 3)[2])
                .findAny()
                .orElse("");
        group = Path.of(
                "/sys/fs/cgroup",
                controller,
                own,
                "dwell-test-" + ProcessHandle.current().pid());
        assumeTrue(
                Files.isWritable(group.resolveSibling("cgroup.procs"))
                        && group.toFile().mkdir(),
                "needs root and cgroup v1; written readings cover the rule");
        return Puppets.start(jvm.under("sh", "-c", "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"", group.toString()));
    }

    private void setLimit(String limit, String usage, long spare) throws IOException {
        long used = Long.parseLong(Files.readAllLines(group.resolve(usage)).get(0));
        Files.writeString(group.resolve(limit), Long.toString(used + spare));
    }

    private Result record(Child jvm, Object... options) {
        Stream<Object> fixed = Stream.of("record", jvm.pid(), "-d", "1s", "-o", folder.resolve("out.dwell"));
        return Cli.run(Stream.concat(fixed, Stream.of(options)).toArray());
    }

    private static void assertRefused(Result result, String... words) {
        assertThat(result.err()).hasLineCount(1).contains(words);
        assertThat(result.status()).isEqualTo(2);
    }
}
