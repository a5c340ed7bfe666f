package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Programs;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JVM under a seccomp filter for {@code perf_event_open}, as systemd's {@code SystemCallFilter} sets one. */
class SeccompTest {
    private static final String KILL = "0x80000000";
    private static final String ALLOW = "0x7fff0000";
    private static final int KILLED_BY_SIGSYS = 128 + 31;

    /** On x86-64, call 157 is prctl and 298 is perf_event_open. */
    private static final String SET_FILTER = """
            my $code = pack("(SCCL)4", 0x20,0,0,0, 0x15,0,1,298, 6,0,0,hex(shift), 6,0,0,0x7fff0000);
            my $filter = pack("Sx6P", 4, $code);
            syscall(157, 38, 1, 0, 0, 0) == 0 and syscall(157, 22, 2, $filter, 0, 0) == 0 or die $!;
            exec @ARGV or die $!;
            """;

    @TempDir
    Path folder;

    @BeforeAll
    static void requireFilters() {
        assumeTrue(System.getProperty("os.arch").equals("amd64"), "the calls have other numbers here");
        assumeTrue(Puppets.canRun(List.of(filter(ALLOW))), "a filter cannot be set here");
    }

    @Test
    void theFilterOfTheseTestsKills() {
        try (Child perl =
                Child.start(List.of("perl", "-e", SET_FILTER, KILL, "perl", "-e", "syscall(298, 0, 0, -1, -1, 0)"))) {
            assertThat(perl.finish().status()).isEqualTo(KILLED_BY_SIGSYS);
        }
    }

    @Test
    void aServiceIsSampledWithATimerAndRefusedPerfEvents() {
        Path out = folder.resolve("out");
        Jvm jvm = Jvm.on(Jdk.current()).agent("file=" + out, "events=cpu,alloc,lock,page-faults", "start.wait=true");
        try (Child puppet = startService(KILL, jvm)) {
            Puppets.tell(puppet, "first");

            assertThat(puppet.finish().orFail().err())
                    .contains("Cannot record an event: page-faults", "seccomp", "dwell.perf.allowed=true");
        }
        assertThat(new Recording(out).weight("Puppet.first")).isPositive();
    }

    @Test
    void aServiceSurvivesAnAttach() {
        try (Child puppet = startService(KILL, Jvm.on(Jdk.current()))) {
            Puppets.tell(puppet, "busy");

            assertThat(record(puppet, "-i", "2ms").out()).contains("Work.spin");
            assertThat(puppet.finish().status()).isZero();
        }
    }

    @Test
    @FullCheck
    void aSandboxedJvmWithoutTheCapabilityIsSampledWithATimer() throws IOException {
        assumeTrue(Programs.isRoot(), "only root can become another user");
        Path out = folder.resolve("out");
        List<String> jvm = Jvm.on(Jdk.current())
                .under(filter(KILL))
                .agent("file=" + out, "start.wait=true")
                .command(Puppet.class);
        try (Child puppet = Puppets.ready(Child.start(Puppets.asNobody(jvm, folder)))) {
            Puppets.tell(puppet, "first");

            assertThat(puppet.finish().status()).isZero();
        }
        assertThat(new Recording(out).weight("Puppet.first")).isPositive();
    }

    @Test
    @FullCheck
    void perfEventsAreRecordedWhereTheUserVouchesForTheFilter() throws IOException {
        Path paranoid = Path.of("/proc/sys/kernel/perf_event_paranoid");
        assumeTrue(
                Files.exists(paranoid)
                        && Integer.parseInt(Files.readAllLines(paranoid).get(0)) <= 2,
                "perf events are not allowed here");
        try (Child puppet = startService(ALLOW, Jvm.on(Jdk.current()))) {
            Puppets.tell(puppet, "busy");

            assertThat(record(puppet, "-e", "cpu,page-faults").err()).contains("seccomp", "--perf-allowed");
            assertThat(record(puppet, "-e", "cpu,page-faults", "--perf-allowed").err())
                    .doesNotContain("seccomp")
                    .containsPattern("Recording .*page-faults");
        }
    }

    private Result record(Child puppet, String... options) {
        List<Object> command = new ArrayList<>(
                List.of("record", puppet.pid(), "-d", "1s", "-o", folder.resolve(System.nanoTime() + ".dwell")));
        command.addAll(List.of(options));
        return Cli.run(command.toArray()).orFail();
    }

    private static Child startService(String action, Jvm jvm) {
        return Puppets.start(jvm.under(filter(action)).under("env", "INVOCATION_ID=1"));
    }

    private static String[] filter(String action) {
        return new String[] {"perl", "-e", SET_FILTER, action};
    }
}
