package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;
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
import dev.dwell.e2e.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the machine runs out of, the application ends with its own status, and the agent works again afterwards. */
class HardshipTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void aTemporaryFolderThatFills(Jdk jdk) throws IOException {
        assertSurvives(onSmallDisk(agent(jdk), "true"));
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void aTemporaryFolderThatIsFullFromTheStart(Jdk jdk) throws IOException {
        assertSurvives(onSmallDisk(agent(jdk), "cat /dev/zero >\"$0/full\" 2>/dev/null"));
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void jfrIsRefusedOnASmallDisk(Jdk jdk) throws IOException {
        Jvm jvm = agent(jdk)
                .options(
                        "-Ddwell.events=cpu,exception",
                        "-Ddwell.cpu.engine=" + (jdk.feature() >= 25 ? "jfr-cpu-time" : "jfr"));

        assertThat(assertSurvives(onSmallDisk(jvm, "true")).err())
                .contains("Using async-profiler instead of JFR", "Cannot record an event: exception", "256 MB");
    }

    @ParameterizedTest
    @CsvSource({"--nofile=100,file descriptors left", "--fsize=50000,files are limited"})
    @FullCheck
    void jfrIsRefusedUnderATightLimit(String limit, String reason) {
        Jvm jvm = Jvm.on(Jdk.current())
                .agent("server=http://127.0.0.1:" + Server.freePort(), "events=exception", "start.wait=true");
        Result result = jvm.under("prlimit", limit).run(Hardship.class, "none");

        assertThat(result.status()).as(result.out() + result.err()).isEqualTo(Hardship.OWN_STATUS);
        assertThat(result.err()).contains("Cannot record an event: exception", reason);
    }

    /** A cleaner of temporary folders does that. On JDK 11, JFR never works again. */
    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void jfrsFolderIsDeleted(Jdk jdk) throws IOException {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Jvm jvm = agent(jdk).options("-Djava.io.tmpdir=" + temporary, "-Ddwell.events=cpu,exception");
        Result result;
        // JDK 11 dumps the recording that it could not stop into the working folder.
        try (Child puppet = Puppets.start(jvm.under("env", "-C", folder.toString()))) {
            Puppets.tell(puppet, "first");
            run(List.of("find", temporary.toString(), "-mindepth", "1", "-delete"));
            Puppets.tell(puppet, "first", "throw-secret", "second");
            result = puppet.finish().orFail();
        }
        Recording recording = new Recording(folder.resolve("out"));

        assertThat(recording.weight("Puppet.(first|second)")).isCloseTo(3e6 * Puppet.BURN_MILLIS, withinPercentage(25));
        if (jdk.feature() == 11) {
            assertThat(result.err()).contains("Cannot record an event: exception", "files were deleted");
        } else {
            assertThat(recording.weight("Puppet.obey", "--type", "exception")).isPositive();
        }
    }

    /** An upgrade with {@code cp} does that. The first batch needs classes of libraries that are not loaded by then. */
    @Test
    void theAgentsJarIsOverwrittenBeforeTheFirstRequest() throws IOException {
        Path jar = Files.copy(Product.agentJar(), folder.resolve("agent.jar"));
        Jvm jvm = Jvm.on(Jdk.current())
                .options("-javaagent:" + jar + "=start.wait=true,upload.interval=5m,file=" + folder.resolve("out"));
        try (Child puppet = Puppets.start(jvm)) {
            Files.write(jar, new byte[1 << 20]);
            Puppets.tell(puppet, "slow-request");

            assertThat(puppet.finish().orFail().err())
                    .hasLineCount(1)
                    .contains("The agent stops: its jar was overwritten");
        }
    }

    @Test
    @FullCheck
    void aStandardErrorThatTakesNoMore() throws IOException {
        Path out = folder.resolve("out");
        Path own = folder.resolve("own");
        Jvm jvm =
                Jvm.on(Jdk.current()).agent("file=" + out, "start.wait=true", "upload.interval=300ms", "exit.wait=20s");
        try (Child puppet = Puppets.start(jvm)) {
            Puppets.tell(puppet, "hold-standard-error", "first");
            // The agent has something to say while a file stands in its folder's place.
            Files.move(out, own);
            Files.writeString(out, "");
            Puppets.tell(puppet, "first");
            Files.delete(out);
            Puppets.tell(puppet, "second");
            puppet.send("exit");

            assertThat(puppet.finish().status()).isEqualTo(7);
        }
        assertThat(new Recording(out).weight("Puppet.second")).isPositive();
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void littleMetaspace(Jdk jdk) {
        Result result =
                Puppets.run(agent(jdk).options("-XX:MaxMetaspaceSize=10m", "-XX:+ExitOnOutOfMemoryError"), "first");

        assertThat(result.err()).hasLineCount(1).contains("The agent could not start", "MaxMetaspaceSize");
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void noDirectMemoryCostsOneCollectionAtMost(Jdk jdk) throws IOException {
        Path log = folder.resolve("gc.log");
        try (Server server = Server.start(folder.resolve("data"))) {
            Jvm jvm = Jvm.on(jdk)
                    .agent("server=" + server.url(), "start.wait=true", "upload.interval=300ms")
                    .options("-XX:MaxDirectMemorySize=1", "-Xlog:gc:file=" + log);
            Puppets.run(jvm, "first", "first", "first", "first");
        }
        assertThat(Files.readAllLines(log))
                .isNotEmpty()
                .filteredOn(line -> line.contains("System.gc()"))
                .hasSizeLessThan(2);
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void noFileDescriptors(Jdk jdk) {
        assertSurvives(agent(jdk).under("prlimit", "--nofile=256").command(Hardship.class, "files"));
    }

    /** Perf events would take one for each thread. */
    @Test
    @FullCheck
    void fewFileDescriptorsAreLeftToTheApplication() {
        Path out = folder.resolve("out");
        Jvm jvm = Jvm.on(Jdk.current()).under("prlimit", "--nofile=1024").agent("file=" + out, "start.wait=true");
        try (Child application = Puppets.ready(jvm.start(ThreadsAndFiles.class))) {
            Puppets.tell(application, "open");
            Result attach = Cli.run(
                    "record", application.pid(), "-d", "1s", "-e", "cpu,page-faults", "-o", folder.resolve("a.dwell"));

            assertThat(attach.orFail().err()).contains("Cannot record an event: page-faults");
            assertThat(application.finish().orFail().err()).isEmpty();
        }
        assertThat(new Recording(out).weight("ThreadsAndFiles.holdFiles")).isPositive();
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void noThreadsLeft(Jdk jdk) throws IOException {
        assumeTrue(Programs.isRoot(), "the limit counts all of a user's threads, so it needs a user of its own");
        Jvm jvm = agent(jdk).options("-Xlog:disable");

        assertSurvives(
                Puppets.asNobody(jvm.under("prlimit", "--nproc=400").command(Hardship.class, "threads"), folder));
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void aFullHeap(Jdk jdk) {
        assertSurvives(onSmallHeap(jdk).command(Hardship.class, "heap"));
    }

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void aHeapThatStaysFullIsNotCollectedWithoutEnd(Jdk jdk) {
        assertSurvives(onSmallHeap(jdk).command(Hardship.class, "heap-held"));
    }

    /** From JDK 21 a thread that begins to wait for a condition tries again and again, and an HTTP client's threads wake late. */
    @Test
    @FullCheck
    void norIsItByTheConnectionToAServer() {
        try (Server server = Server.start(folder.resolve("data"))) {
            Jvm jvm = onSmallHeap(Jdk.newest()).options("-Ddwell.server=" + server.url());

            assertThat(assertSurvives(jvm.command(Hardship.class, "heap-held", 40))
                            .err())
                    .doesNotContain("did not answer");
        }
    }

    @Test
    @FullCheck
    void aSecondCopyOfTheApiDoesNotThrowOnAFullHeap() {
        assertSurvives(onSmallHeap(Jdk.newest()).command(WebArchive.class, Hardship.class.getName(), "heap-held"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Serial", "Parallel"})
    @FullCheck
    void norIsItByACollectorThatGivesOutScraps(String collector) {
        Jvm jvm = onSmallHeap(Jdk.newest()).options("-XX:+Use" + collector + "GC");
        assertSurvives(jvm.command(Hardship.class, "heap-held"));
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void aHeapThatRunsOutAgainAndAgain(Jdk jdk) {
        Result result = assertSurvives(onSmallHeap(jdk).command(Hardship.class, "heap-often"));

        assertThat(result.err()).doesNotContain("Could not initialize class", "was stopped by another");
        assertThat(new Recording(folder.resolve("out"))
                        .slow("--request", "slow after")
                        .findValuesAsText("culprit"))
                .as(result.err())
                .contains("dev.dwell.e2e.agent.Work.sleep");
    }

    /** One that is first needed on a full heap would be broken for good. */
    @Test
    void classesForSlowRequestsAreInitializedBeforeAnyRequest() throws IOException {
        Path log = folder.resolve("classes.log");
        Jvm jvm = Jvm.on(Jdk.current()).agent("file=" + folder.resolve("out")).options("-Xlog:class+init:file=" + log);
        try (Child idle = jvm.start(Silent.class)) {
            await().atMost(Child.PATIENCE)
                    .ignoreExceptionsInstanceOf(NoSuchFileException.class)
                    .untilAsserted(() -> assertThat(initialized(log))
                            .contains(
                                    "dev/dwell/agent/call/SqlText",
                                    "dev/dwell/agent/slow/LockWait",
                                    "dev/dwell/protocol/v1/SlowSnapshot",
                                    "com/sun/management/internal/GcInfoCompositeData",
                                    "java/lang/management/ThreadInfo",
                                    "java/nio/charset/CoderResult",
                                    "java/util/Collections$ReverseComparator2",
                                    "java/util/Comparators$NaturalOrderComparator"));
            assertThat(initialized(log)).noneMatch(name -> name.startsWith("jdk/jfr/"));
        }
    }

    /** A lambda of the JDK's that the agent first reached on a full heap would be broken for the application too. */
    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void batchesAndSlowRequestsLinkNoLambdaOfStreamsOrComparators(Jdk jdk) throws IOException {
        Path log = folder.resolve("classes.log");
        Jvm.on(jdk)
                .agent("file=" + folder.resolve("out"), "start.wait=true", "upload.interval=1s")
                .options("-Xlog:class+load:file=" + log)
                .run(SlowCases.class);

        assertThat(new Recording(folder.resolve("out")).slow().findValuesAsText("culprit"))
                .isNotEmpty();
        assertThat(Files.readAllLines(log).stream().dropWhile(line -> !line.contains(SlowCases.class.getName())))
                .isNotEmpty()
                .noneMatch(line -> line.matches(".* java\\.util\\.(stream|function|Comparator|Map)\\S*\\$\\$Lambda.*"));
    }

    private static List<String> initialized(Path log) throws IOException {
        return Pattern.compile("Initializing '([^']+)'")
                .matcher(Files.readString(log))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void aFullStackInsideAHook(Jdk jdk) {
        assertSurvives(agent(jdk).command(Hardship.class, "stack"));
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    void classesThatLoadOnAFullStackAreHookedLater(Jdk jdk) {
        assertHooksAllCopies(agent(jdk), "stack");
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void classesThatLoadOnAFullHeapAreHookedLater(Jdk jdk) {
        assertHooksAllCopies(agent(jdk).options("-Xmx32m", "-XX:+UseSerialGC"), "heap");
    }

    private static void assertHooksAllCopies(Jvm jvm, String shortage) {
        Result result = jvm.options("-Ddwell.request.methods=" + LoadsInShortage.Job.class.getName() + ".get")
                .run(LoadsInShortage.class, shortage);

        assertThat(result.out()).as(result.err()).isEqualToIgnoringNewLines("0 without a request");
        assertThat(result.err()).doesNotContain("A hook is switched off");
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void aSecurityManager(Jdk jdk) throws IOException {
        assumeTrue(jdk.feature() < 24, "it has no security manager");
        Path policy = Files.writeString(
                folder.resolve("policy"),
                "grant { permission java.lang.RuntimePermission \"setDefaultUncaughtExceptionHandler\"; };");
        List<String> command = agent(jdk)
                .options("-Djava.security.manager", "-Djava.security.policy=" + policy)
                .command(Hardship.class, "none");

        assertThat(run(command).status()).isEqualTo(Hardship.OWN_STATUS);
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void aRuntimeWithOnlyTheModulesThatTheManualAsksFor(Jdk jdk) {
        Jvm jvm = agent(jdk).options("--limit-modules", "java.instrument,java.management,java.logging");

        assertThat(assertSurvives(jvm.command(Hardship.class, "none")).err())
                .hasLineCount(1)
                .contains("Connection refused");
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void anotherAgent(Jdk jdk) {
        assertSurvives(agent(jdk).openTelemetry().command(Hardship.class, "none"));
    }

    private Jvm agent(Jdk jdk) {
        return Jvm.on(jdk)
                .agent(
                        "file=" + folder.resolve("out"),
                        "server=http://127.0.0.1:" + Server.freePort(),
                        "start.wait=true",
                        "upload.interval=300ms");
    }

    /** Once past its limit on overhead, G1 in JDK 25.0.3 can refuse an allocation on an emptied heap, with no agent too. */
    private Jvm onSmallHeap(Jdk jdk) {
        return agent(jdk).options("-Xmx48m", "-XX:-UseGCOverheadLimit");
    }

    private List<String> onSmallDisk(Jvm jvm, String first) throws IOException {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        String[] mount = {
            "unshare",
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs -o size=16m none \"$0\" && { " + first + "; exec \"$@\"; }",
            disk.toString()
        };
        assumeTrue(Puppets.canRun(List.of(mount)), "mounting is not allowed here");
        return jvm.under(mount).options("-Djava.io.tmpdir=" + disk).command(Hardship.class, "disk");
    }

    private static Result run(List<String> command) {
        try (Child child = Child.start(command)) {
            return child.finish();
        }
    }

    private Result assertSurvives(List<String> command) {
        Result result = run(command);
        assertThat(result.status()).as(result.out() + result.err()).isEqualTo(Hardship.OWN_STATUS);

        Recording recording = new Recording(folder.resolve("out"));
        JsonNode endpoints = recording.read(List.of("endpoints"), "--request", "after");
        assertThat(endpoints.at("/endpoints/0/count").asInt()).as(result.err()).isEqualTo(Hardship.REQUESTS_AFTER);
        assertThat(endpoints.at("/endpoints/0/cpuNanosPerRequest").asDouble() / 1e6)
                .as(result.err())
                .isGreaterThan(Hardship.MILLIS_EACH / 2.0);
        assertThat(recording.weight("Hardship.after")).as(result.err()).isPositive();
        return result;
    }
}
