package dev.dwell.host;

import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes readings of one process. It never fails: what cannot be read is marked as unavailable. For one thread at a time. */
public final class ResourceReader {
    /** A Java thread's, unless {@code -Xss} says otherwise. */
    private static final double STACK_BYTES = 1 << 20;

    /** Names the pool that a thread belongs to. */
    public interface Pools {
        /** @param kernelName the thread's name as the kernel has it, cut to 15 bytes */
        String poolOf(long threadId, String kernelName);
    }

    private interface Room {
        double left() throws IOException;
    }

    private final KernelFiles files;
    private final String process;
    private final ThreadClocks clocks;
    private @Nullable Cgroup cgroup;
    private @Nullable Reading previous;

    /** @param pid a number, or {@code self} */
    public ResourceReader(Path root, String pid) {
        files = new KernelFiles(root);
        process = "/proc/" + pid;
        clocks = new ThreadClocks(files, process);
    }

    public Reading read(Pools pools) {
        Reading reading = new Reading(System.nanoTime());
        reading.attempt("cpu.nanos", () -> readProcess(reading));
        reading.attempt("cpu.queue.nanos", () -> clocks.read(reading, previous, pools));
        reading.attempt("cpu.limit", () -> readCpuLimit(reading));
        reading.attempt("machine.steal.nanos", () -> readMachineCpu(reading));
        reading.attempt("memory.used.bytes", () -> readMemory(reading));
        reading.attempt(
                "memory.swapped.pages",
                () -> reading.count(
                        "memory.swapped.pages",
                        files.value("/proc/vmstat", "pswpin") + files.value("/proc/vmstat", "pswpout")));
        reading.attempt(
                "memory.oom-kills",
                () -> reading.count(
                        "memory.oom-kills",
                        files.value(
                                orElse(cgroup().file("memory", "memory.oom_control", "memory.events"), "/proc/vmstat"),
                                "oom_kill")));
        for (String resource : List.of("cpu", "memory", "io")) {
            reading.attempt(resource + ".pressure.nanos", () -> readPressure(reading, resource));
        }
        reading.attempt("disk.busy.nanos", () -> Devices.readDisks(files, reading));
        reading.attempt(
                "disk.own.bytes",
                () -> reading.count(
                        "disk.own.bytes",
                        files.value(process + "/io", "read_bytes:") + files.value(process + "/io", "write_bytes:")));
        reading.attempt("network.in.bytes", () -> Devices.readInterfaces(files, process, reading));
        reading.attempt("network.retransmits", () -> Devices.readTcp(files, process, reading));
        reading.attempt("fd.open", () -> {
            reading.level("fd.open", (double) files.countDescriptors(process));
            reading.level("fd.limit", files.value(process + "/limits", "Max open files"));
        });
        files.forget();
        previous = reading;
        return reading;
    }

    /** Adds the heap and the collector of a JVM other than this one. */
    public void readJvm(Reading reading) {
        reading.attempt("gc.pause.nanos", () -> JvmCounters.read(files, process, reading));
    }

    /** The bytes that the process can take before a control group's limit kills it; infinity if none is known. */
    public double containerMemoryLeft() {
        return orUnlimited(() -> cgroup().memoryLeft());
    }

    /** The bytes that {@code ulimit -v} lets the process map besides; infinity if no limit is known. */
    public double addressSpaceLeft() {
        return orUnlimited(() -> {
            String limit = files.word(process + "/limits", "Max address space");
            return limit.equals("unlimited")
                    ? Double.POSITIVE_INFINITY
                    : Math.max(0, Double.parseDouble(limit) - 1024 * files.value(process + "/status", "VmSize:"));
        });
    }

    /** How many more threads its control groups, its user's limit and its address space let the process start; infinity if no limit is known. */
    public double threadsLeft() {
        double inGroup = orUnlimited(() -> cgroup().threadsLeft());
        double ofUser = orUnlimited(() -> UserThreads.left(files, process));
        return Math.max(0, Math.min(Math.min(inGroup, ofUser), addressSpaceLeft() / STACK_BYTES));
    }

    private double orUnlimited(Room room) {
        try {
            return room.left();
        } catch (IOException | RuntimeException e) {
            return Double.POSITIVE_INFINITY;
        } finally {
            files.forget();
        }
    }

    private Cgroup cgroup() throws IOException {
        cgroup = cgroup == null ? new Cgroup(files, process) : cgroup;
        return cgroup;
    }

    private void readProcess(Reading reading) throws IOException {
        ProcessStat stat = new ProcessStat(files.text(process + "/stat"));
        reading.count("memory.major-faults", (double) stat.majorFaults());
        reading.count("cpu.nanos", (double) stat.cpuNanos());
    }

    private void readCpuLimit(Reading reading) throws IOException {
        // The mask may name CPUs that the machine could have and does not.
        BitSet usable = cpus(files.word(process + "/status", "Cpus_allowed_list:"));
        if (files.exists("/sys/devices/system/cpu/online")) {
            usable.and(cpus(files.text("/sys/devices/system/cpu/online")));
        }
        reading.level(
                "cpu.limit",
                Math.min(
                        usable.cardinality(),
                        files.exists(process + "/cgroup") ? cgroup().readQuota(reading) : Double.MAX_VALUE));
    }

    private static BitSet cpus(String list) {
        BitSet cpus = new BitSet();
        for (String range : list.split(",")) {
            String[] ends = range.split("-");
            cpus.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return cpus;
    }

    private void readMachineCpu(Reading reading) throws IOException {
        String stat = files.text("/proc/stat") + "\n";
        String[] all = KernelFiles.words(stat.substring(0, stat.indexOf('\n')));
        for (int state = 1; state <= 8; state++) {
            reading.count("machine.total.nanos", Double.parseDouble(all[state]) * ProcessStat.TICK_NANOS);
        }
        reading.count(
                "machine.idle.nanos",
                (Double.parseDouble(all[4]) + Double.parseDouble(all[5])) * ProcessStat.TICK_NANOS);
        reading.count("machine.steal.nanos", Double.parseDouble(all[8]) * ProcessStat.TICK_NANOS);
    }

    /** Without a limit of its own, a process may use what it has and what the machine has left. */
    private void readMemory(Reading reading) throws IOException {
        double resident = files.value(process + "/status", "VmRSS:") * 1024;
        reading.level("memory.rss.bytes", resident);
        if (!files.exists(process + "/cgroup")
                || !cgroup().readMemory(reading, files.value("/proc/meminfo", "MemTotal:") * 1024)) {
            reading.level("memory.limit.bytes", resident + files.value("/proc/meminfo", "MemAvailable:") * 1024);
            reading.level("memory.used.bytes", resident);
        }
    }

    private void readPressure(Reading reading, String resource) throws IOException {
        String[] some = files.table(orElse(cgroup().file("", "", resource + ".pressure"), "/proc/pressure/" + resource))
                .get(0);
        reading.count(resource + ".pressure.nanos", Double.parseDouble(some[4].substring("total=".length())) * 1000);
    }

    private static String orElse(@Nullable String path, String otherwise) {
        return path == null ? otherwise : path;
    }
}
