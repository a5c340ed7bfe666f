package dev.dwell.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kernel files are written by hand here for what one machine cannot be: both cgroup versions, with limits. */
class ResourceReaderTest {
    @TempDir
    Path root;

    private void write(String... pathsAndTexts) throws IOException {
        for (int i = 0; i < pathsAndTexts.length; i += 2) {
            Path file = root.resolve(pathsAndTexts[i]);
            Files.createDirectories(file.getParent());
            Files.writeString(file, pathsAndTexts[i + 1] + "\n");
        }
    }

    @BeforeEach
    void aProcessOnALargeMachine() throws IOException {
        write(
                "proc/7/status",
                "VmRSS:\t 100 kB\nCpus_allowed_list:\t0-31,40",
                "proc/meminfo",
                "MemTotal: 9000 kB\nMemAvailable: 300 kB",
                "sys/devices/system/cpu/online",
                "0-63");
    }

    private Reading read() {
        return new ResourceReader(root, "7").read((id, name) -> name);
    }

    @Test
    void theMemoryLeftIsThatOfTheFullestGroupAndCountsPageCacheAsFree() throws IOException {
        write("proc/7/cgroup", "0::/pod/app", "proc/self/mountinfo", "1 0 0:1 / /cg rw - cgroup2 cgroup2 rw");
        write("cg/pod/app/memory.max", "max");
        ResourceReader reader = new ResourceReader(root, "7");
        assertThat(reader.containerMemoryLeft()).isInfinite();

        write("cg/pod/app/memory.max", "4000", "cg/pod/app/memory.current", "4000");
        write("cg/pod/app/memory.stat", "inactive_file 500\nactive_file 2000");
        assertThat(reader.containerMemoryLeft()).isEqualTo(2500);

        write("cg/pod/memory.max", "9000", "cg/pod/memory.current", "8900");
        write("cg/pod/memory.stat", "inactive_file 0\nactive_file 2000");
        assertThat(reader.containerMemoryLeft()).isEqualTo(2100);
    }

    @Test
    void theThreadsLeftAreBoundByTheGroupsAndByAllProcessesOfTheUser() throws IOException {
        write("proc/7/cgroup", "0::/pod/app", "proc/self/mountinfo", "1 0 0:1 / /cg rw - cgroup2 cgroup2 rw");
        write("proc/7/status", "Uid:\t5\t5\nThreads:\t30", "proc/7/limits", "Max processes  100  200  processes");
        write("proc/8/status", "Uid:\t5\t5\nThreads:\t45", "proc/9/status", "Uid:\t6\t5\nThreads:\t20");
        write("cg/pod/app/pids.max", "max", "cg/pod/pids.max", "90", "cg/pod/pids.current", "50");
        ResourceReader reader = new ResourceReader(root, "7");
        assertThat(reader.threadsLeft()).isEqualTo(25);

        write("proc/7/status", "Uid:\t0\t0\nThreads:\t99");
        assertThat(reader.threadsLeft()).isEqualTo(40);
    }

    @Test
    void underCgroup2TheTightestAncestorBinds() throws IOException {
        write(
                "proc/7/cgroup",
                "0::/pod/app",
                "proc/self/mountinfo",
                "1 0 0:1 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw",
                "sys/fs/cgroup/pod/app/cpu.max",
                "max 100000",
                "sys/fs/cgroup/pod/cpu.max",
                "1500000 100000",
                "sys/fs/cgroup/pod/cpu.stat",
                "nr_periods 10\nnr_throttled 1\nthrottled_usec 5",
                "sys/fs/cgroup/pod/app/memory.max",
                "4000",
                "sys/fs/cgroup/pod/app/memory.current",
                "3000",
                "sys/fs/cgroup/pod/app/memory.stat",
                "active_file 1\ninactive_file 500",
                "sys/fs/cgroup/pod/app/memory.events",
                "oom 9\noom_kill 1",
                "sys/fs/cgroup/pod/app/cpu.pressure",
                "some avg10=0 avg60=0 avg300=0 total=10");
        Reading first = read();
        write(
                "sys/fs/cgroup/pod/cpu.stat",
                "nr_periods 30\nnr_throttled 6\nthrottled_usec 9",
                "sys/fs/cgroup/pod/app/memory.events",
                "oom_kill 3",
                "sys/fs/cgroup/pod/app/cpu.pressure",
                "some avg10=0 avg60=0 avg300=0 total=17");

        assertThat(first.levels())
                .containsEntry("cpu.limit", 15.0)
                .containsEntry("memory.limit.bytes", 4000.0)
                .containsEntry("memory.used.bytes", 2500.0);
        assertThat(read().amountsSince(first))
                .isEqualTo(Map.of(
                        "cpu.periods",
                        20.0,
                        "cpu.throttled.periods",
                        5.0,
                        "cpu.throttled.nanos",
                        4000.0,
                        "memory.oom-kills",
                        2.0,
                        "cpu.pressure.nanos",
                        7000.0));
    }

    @Test
    void underCgroup1InAContainerTheMountIsTheGroup() throws IOException {
        write(
                "proc/7/cgroup",
                "3:cpu,cpuacct:/docker/abc\n2:memory:/docker/abc\n0::/",
                "proc/self/mountinfo",
                "1 0 0:1 /docker/abc /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n2 0 0:2 /docker/abc /cg/memory rw - cgroup cgroup rw,memory",
                "cg/cpu/cpu.cfs_quota_us",
                "50000",
                "cg/cpu/cpu.cfs_period_us",
                "100000",
                "cg/cpu/cpu.stat",
                "nr_periods 1\nnr_throttled 1\nthrottled_time 1",
                "cg/memory/memory.limit_in_bytes",
                "9223372036854771712");

        assertThat(read().levels())
                .containsEntry("cpu.limit", 0.5)
                .containsEntry("memory.limit.bytes", 400 * 1024.0)
                .containsEntry("memory.used.bytes", 100 * 1024.0);
    }

    @Test
    void withoutAQuotaTheCpuSetBindsAndWhatIsMissingHasAReason() {
        assertThat(read().levels()).containsEntry("cpu.limit", 33.0).doesNotContainKey("fd.open");
        assertThat(read().unavailable()).containsEntry("fd.open", "there is no /proc/7/fd");
    }

    @Test
    void threadsThatEndOrStartDoNotUpsetTheirPool() throws IOException {
        write(
                "proc/7/stat",
                "7 (a) b (c) S 1 1 1 0 0 0 0 0 2 0 30 10",
                "proc/7/task/1/schedstat",
                "100 1000 1",
                "proc/7/task/1/comm",
                "old",
                "proc/7/task/2/schedstat",
                "10 10 1",
                "proc/7/task/2/comm",
                "old");
        var reader = new ResourceReader(root, "7");
        Reading first = reader.read((id, name) -> name);
        Files.delete(root.resolve("proc/7/task/1/schedstat"));
        write(
                "proc/7/stat",
                "7 (a) b (c) S 1 1 1 0 0 0 0 0 2 0 50 20",
                "proc/7/task/2/schedstat",
                "15 30 2",
                "proc/7/task/3/schedstat",
                "7 4 1",
                "proc/7/task/3/comm",
                "new");

        assertThat(reader.read((id, name) -> name).amountsSince(first))
                .contains(
                        entry("cpu.nanos", 3e8),
                        entry("cpu.queue.nanos", 24.0),
                        entry("pool.cpu.nanos:old", 5.0),
                        entry("pool.queue.nanos:old", 20.0),
                        entry("pool.cpu.nanos:new", 7.0));
    }

    @Test
    void theRealFilesOfThisJvmAgreeWithWhatItSaysOfItself() {
        assumeTrue(Files.exists(Path.of("/proc/self/task")));
        var reader = new ResourceReader(Path.of("/"), "self");

        Reading reading = reader.read((id, name) -> name);
        reader.readJvm(reading);

        assertThat(Math.ceil(reading.levels().get("cpu.limit")))
                .isEqualTo(Runtime.getRuntime().availableProcessors());
        assertThat(reading.levels().get("heap.max.bytes"))
                .isCloseTo((double) Runtime.getRuntime().maxMemory(), withinPercentage(15));
        assertThat(reading.levels().get("threads")).isGreaterThan(Thread.activeCount());
        assertThat(reading.levels().get("fd.open"))
                .isCloseTo((double) new File("/proc/self/fd").list().length, within(5.0));
    }
}
