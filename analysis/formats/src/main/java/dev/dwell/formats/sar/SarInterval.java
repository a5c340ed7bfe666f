package dev.dwell.formats.sar;

import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.Usage;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What all of sar's tables say about one interval, by column heading. A device's columns end in a colon and its name. */
final class SarInterval {
    /** The option of sar that prints each measure's table. */
    private static final Map<String, String> OPTIONS = Map.of(
            "cpu.nanos",
            "-u",
            "cpu.queue.nanos",
            "-q",
            "memory.used.bytes",
            "-r",
            "memory.swapped.pages",
            "-W",
            "disk.busy.nanos",
            "-d",
            "network.in.bytes",
            "-n DEV,EDEV");

    private static final Map<String, String> REASONS = reasons(true);
    private static final Map<String, String> REASONS_WITHOUT_CPUS = reasons(false);

    private final Map<String, Double> columns = new HashMap<>();
    private final Set<String> devices = new TreeSet<>();
    private final Map<String, Double> amounts = new TreeMap<>();
    private final Map<String, Double> levels = new TreeMap<>(Map.of("machine", 1.0));
    private final long endSeconds;
    private final long seconds;

    SarInterval(long endSeconds, long seconds) {
        this.endSeconds = endSeconds;
        this.seconds = seconds;
    }

    void put(String column, String device, double value) {
        columns.put(device.isEmpty() ? column : column + ":" + device, value);
        devices.add(device);
    }

    /** @param cpus 0 if unknown; the machine then counts as one CPU */
    Usage toUsage(int cpus) {
        double nanos = 1e9 * Math.max(1, cpus);
        Double idle = sum("", "%idle", "%iowait", "%wio");
        if (idle != null && columns.containsKey("%idle")) {
            // Stolen time counts as used: it is not there to be had.
            rate("cpu.nanos", Math.max(0, 100 - idle), nanos / 100);
            rate("machine.total.nanos", 1.0, nanos);
            rate("machine.steal.nanos", sum("", "%steal"), nanos / 100);
            levels.put("cpu.limit", nanos / 1e9);
        }
        // Linux counts running tasks in its run queue.
        Double runnable = cpus == 0 ? null : sum("", "runq-sz");
        rate("cpu.queue.nanos", runnable == null ? null : Math.max(0, runnable - cpus), 1e9);
        rate("cpu.pressure.nanos", sum("", "%scpu"), 1e7);
        rate("memory.pressure.nanos", sum("", "%smem"), 1e7);
        rate("io.pressure.nanos", sum("", "%sio"), 1e7);
        rate("memory.swapped.pages", sum("", "pswpin/s", "pswpout/s", "swpin/s", "swpot/s"), 1);
        rate("memory.major-faults", sum("", "majflt/s"), 1);
        rate("network.retransmits", columns.containsKey("atmptf/s") ? sum("", "retrans/s", "retrseg/s") : null, 1);
        rate("network.segments", sum("", "oseg/s"), 1);
        addMemory();
        devices.stream().filter(device -> !device.isEmpty()).forEach(this::addDevice);
        return new Usage(
                endSeconds * 1_000_000_000,
                seconds * 1_000_000_000,
                amounts,
                levels,
                cpus == 0 ? REASONS_WITHOUT_CPUS : REASONS);
    }

    /** Why each measure is missing, if it is. */
    private static Map<String, String> reasons(boolean cpusKnown) {
        Map<String, String> reasons = new HashMap<>();
        OPTIONS.forEach((measure, option) -> reasons.put(measure, "no row of sar " + option + " gives it"));
        List.of("memory.oom-kills", "fd.open", "gc.pause.nanos")
                .forEach(measure -> reasons.put(measure, "sar does not report it"));
        if (!cpusKnown) {
            reasons.put("cpu.queue.nanos", "the number of CPUs is not known");
        }
        return Map.copyOf(reasons);
    }

    /** Older sysstat counts the page cache as used, and has no column for what is available. */
    private void addMemory() {
        Double used = columns.get("kbmemused");
        Double total = Measures.ratio(used, Measures.ratio(columns.get("%memused"), 100.0));
        Double available = columns.get("kbavail");
        // On a kernel that does not give it, sysstat prints 0.
        if (available == null || available == 0 || (total != null && available > total)) {
            available = sum("", "kbmemfree", "kbbuffers", "kbcached");
        }
        if (total != null && available != null) {
            levels.put("memory.limit.bytes", total * 1024);
            levels.put("memory.used.bytes", Math.max(0, total - available) * 1024);
        }
    }

    private void addDevice(String device) {
        String of = ":" + device;
        rate("disk.busy.nanos" + of, sum(of, "%util", "%busy"), 1e7);
        rate("disk.queue.nanos" + of, sum(of, "aqu-sz", "avgqu-sz", "avque"), 1e9);
        rate("network.in.bytes" + of, sum(of, "rxkB/s"), 1024);
        rate("network.out.bytes" + of, sum(of, "txkB/s"), 1024);
        rate("network.errors", sum(of, "rxerr/s", "txerr/s"), 1);
        rate("network.drops", sum(of, "rxdrop/s", "txdrop/s"), 1);
        double kilobytes = Math.max(Measures.orZero(sum(of, "rxkB/s")), Measures.orZero(sum(of, "txkB/s")));
        Double speed = Measures.ratio(kilobytes * 1024 * 100, sum(of, "%ifutil"));
        if (speed != null) {
            levels.put("network.speed.bytes" + of, speed);
        }
    }

    private void rate(String measure, @Nullable Double perSecond, double factor) {
        if (perSecond != null) {
            amounts.merge(measure, perSecond * factor * (double) seconds, Double::sum);
        }
    }

    /** The sum of those of the columns that are there; null if none is. */
    private @Nullable Double sum(String suffix, String... names) {
        return Arrays.stream(names)
                .map(name -> columns.get(name + suffix))
                .filter(Objects::nonNull)
                .reduce(Double::sum)
                .orElse(null);
    }
}
