package dev.dwell.agent.sample;

import com.sun.management.OperatingSystemMXBean;
import dev.dwell.agent.jvm.Proc;
import dev.dwell.host.ProcessStat;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The CPU time of the process, and of the JVM's own threads, which JFR's samplers cannot see. */
final class ProcessCpu {
    private static final Pattern GC =
            Pattern.compile("GC Thread.*|G1 .*|[ZX](Worker|Dir|Dri|Run).*|Shenandoah.*|CMS .*");
    private static final Pattern JIT = Pattern.compile("C[12] Compiler.*|JVMCI.*|Sweeper thread");
    private static final Pattern VM = Pattern.compile("VM Thread|VM Periodic.*|JFR (Rec.*|.*Sampl.*)|StringDedup.*");

    private final boolean collectsOnVmThread = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .anyMatch(collector -> collector.getName().equals("Copy"));
    private Map<String, String> groupByThread = new HashMap<>();
    private Map<String, Long> nanosByThread = new HashMap<>();
    private long processNanos;

    /** The process's CPU time since the last call; negative if unknown. */
    long processSinceLast() {
        long now = ofProcess();
        long used = now < 0 || processNanos < 0 ? -1 : now - processNanos;
        processNanos = now;
        return used;
    }

    /** On Linux the JDK's bean reads the cgroup's files through direct buffers, which the application may have used up. */
    private static long ofProcess() {
        if (Proc.ON_LINUX) {
            String stat = Proc.read("/proc/self/stat");
            return stat.isEmpty() ? -1 : new ProcessStat(stat).cpuNanos();
        }
        try {
            return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime();
        } catch (LinkageError | ClassCastException e) {
            return -1;
        }
    }

    /** Each Java thread's CPU clock, by its id. */
    static Map<Long, Long> ofJavaThreads() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Map<Long, Long> clocks = new HashMap<>();
        for (long id : threads.isThreadCpuTimeSupported() ? threads.getAllThreadIds() : new long[0]) {
            long nanos = threads.getThreadCpuTime(id);
            if (nanos >= 0) {
                clocks.put(id, nanos);
            }
        }
        return clocks;
    }

    /** The CPU time since the last call of the JVM's own threads, by "GC", "JIT" or "VM". */
    Map<String, Long> jvmThreadsSinceLast() {
        Map<String, String> groups = new HashMap<>();
        Map<String, Long> nanos = new HashMap<>();
        Map<String, Long> used = new TreeMap<>();
        for (String thread : Objects.requireNonNullElse(new File("/proc/self/task").list(), new String[0])) {
            String group = groupByThread.computeIfAbsent(thread, this::groupOf);
            groups.put(thread, group);
            long total = group.isEmpty() ? -1 : Proc.cpuNanos(Integer.parseInt(thread));
            if (total >= 0) {
                nanos.put(thread, total);
                used.merge(group, Math.max(0, total - nanosByThread.getOrDefault(thread, 0L)), Long::sum);
            }
        }
        groupByThread = groups;
        nanosByThread = nanos;
        used.values().removeIf(amount -> amount == 0);
        return used;
    }

    private String groupOf(String thread) {
        String name = Proc.threadName(Integer.parseInt(thread));
        if (GC.matcher(name).matches() || (collectsOnVmThread && name.equals("VM Thread"))) {
            return "GC";
        }
        if (JIT.matcher(name).matches()) {
            return "JIT";
        }
        return VM.matcher(name).matches() ? "VM" : "";
    }
}
