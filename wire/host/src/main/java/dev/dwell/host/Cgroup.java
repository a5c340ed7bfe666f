package dev.dwell.host;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A process's control groups, of version 1, version 2 or both. A limit on any ancestor binds too. */
final class Cgroup {
    /** Version 1 writes "no limit" as a number near 2^63. */
    private static final double UNLIMITED = 1e18;

    private final KernelFiles files;
    /** By controller, the group's folder and then its ancestors'. Version 2's are under the empty name. */
    private final Map<String, List<String>> folders = new HashMap<>();

    Cgroup(KernelFiles files, String process) throws IOException {
        this.files = files;
        List<String[]> mounts = files.table("/proc/self/mountinfo");
        for (String line : files.text(process + "/cgroup").split("\n")) {
            String[] parts = line.split(":", 3);
            for (String controller : parts[1].split(",")) {
                for (String[] mount : mounts) {
                    int dash = List.of(mount).indexOf("-");
                    boolean mounted = controller.isEmpty()
                            ? mount[dash + 1].equals("cgroup2")
                            : mount[dash + 1].equals("cgroup")
                                    && List.of(mount[dash + 3].split(",")).contains(controller);
                    if (mounted
                            && (parts[2] + "/").startsWith(mount[3].equals("/") ? "/" : mount[3] + "/")
                            && !parts[2].contains("/..")) {
                        folders.putIfAbsent(
                                controller,
                                ancestry(mount[4], parts[2].substring(mount[3].equals("/") ? 0 : mount[3].length())));
                    }
                }
            }
        }
    }

    private static List<String> ancestry(String mountPoint, String group) {
        List<String> chain = new ArrayList<>();
        for (String path = group.equals("/") ? "" : group; ; path = path.substring(0, path.lastIndexOf('/'))) {
            chain.add(mountPoint + path + "/");
            if (path.isEmpty()) {
                return chain;
            }
        }
    }

    private List<String> folders(String controller) {
        return folders.getOrDefault(controller, folders.getOrDefault("", List.of()));
    }

    /** The CPUs that the tightest quota allows, or infinity. Adds that group's throttling to the reading. */
    double readQuota(Reading reading) throws IOException {
        boolean old = folders.containsKey("cpu");
        double cpus = Double.POSITIVE_INFINITY;
        String tightest = null;
        for (String folder : folders("cpu")) {
            if (files.exists(folder + (old ? "cpu.cfs_quota_us" : "cpu.max"))) {
                String[] quota = old
                        ? new String[] {
                            files.text(folder + "cpu.cfs_quota_us"), files.text(folder + "cpu.cfs_period_us")
                        }
                        : KernelFiles.words(files.text(folder + "cpu.max"));
                double allowed = quota[0].equals("max") || quota[0].equals("-1")
                        ? cpus
                        : Double.parseDouble(quota[0]) / Double.parseDouble(quota[1]);
                tightest = allowed < cpus ? folder : tightest;
                cpus = Math.min(cpus, allowed);
            }
        }
        if (tightest != null) {
            String stat = tightest + "cpu.stat";
            reading.count("cpu.periods", files.value(stat, "nr_periods"));
            reading.count("cpu.throttled.periods", files.value(stat, "nr_throttled"));
            reading.count(
                    "cpu.throttled.nanos",
                    old ? files.value(stat, "throttled_time") : files.value(stat, "throttled_usec") * 1000);
        }
        return cpus;
    }

    /** Adds the tightest memory limit below the machine's size and the use of it, and says whether there is one. */
    boolean readMemory(Reading reading, double machineBytes) throws IOException {
        double limit = machineBytes;
        String tightest = null;
        for (String folder : folders("memory")) {
            double own = memoryLimit(folder);
            if (own < limit) {
                limit = own;
                tightest = folder;
            }
        }
        if (tightest == null) {
            return false;
        }
        // Page cache that is not in use is given back before anything is killed.
        double used = memoryWithout(tightest, "inactive_file");
        reading.level("memory.limit.bytes", limit);
        reading.level("memory.used.bytes", used);
        return true;
    }

    /** What can be taken before the kernel kills, which first gives up all page cache; infinity without a limit. */
    double memoryLeft() throws IOException {
        double left = Double.POSITIVE_INFINITY;
        for (String folder : folders("memory")) {
            double limit = memoryLimit(folder);
            if (Double.isFinite(limit)) {
                left = Math.min(left, Math.max(0, limit - memoryWithout(folder, "inactive_file", "active_file")));
            }
        }
        return left;
    }

    /** How many more threads may be started; infinity without a limit. */
    double threadsLeft() throws IOException {
        double left = Double.POSITIVE_INFINITY;
        for (String folder : folders("pids")) {
            double limit = limit(folder + "pids.max");
            if (Double.isFinite(limit)) {
                left = Math.min(left, limit - files.number(folder + "pids.current"));
            }
        }
        return left;
    }

    private double memoryLimit(String folder) throws IOException {
        return limit(folder + (folders.containsKey("memory") ? "memory.limit_in_bytes" : "memory.max"));
    }

    /** Infinity if the file sets none. */
    private double limit(String file) throws IOException {
        double limit = !files.exists(file) || files.text(file).equals("max") ? UNLIMITED : files.number(file);
        return limit < UNLIMITED ? limit : Double.POSITIVE_INFINITY;
    }

    /** A group's memory, less these parts of its {@code memory.stat}. */
    private double memoryWithout(String folder, String... parts) throws IOException {
        boolean old = folders.containsKey("memory");
        double used = files.number(folder + (old ? "memory.usage_in_bytes" : "memory.current"));
        for (String part : parts) {
            used -= files.value(folder + "memory.stat", old ? "total_" + part : part);
        }
        return Math.max(0, used);
    }

    /** The group's own file of that name, if it has one. */
    @Nullable
    String file(String controller, String oldName, String name) {
        String file = folders(controller).isEmpty()
                ? null
                : folders(controller).get(0)
                        + (folders.containsKey(controller) && !controller.isEmpty() ? oldName : name);
        return file != null && files.exists(file) ? file : null;
    }
}
