package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.Proc;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says beforehand whether a perf event can work, and is safe: async-profiler would warn once a thread, or record nothing. */
final class PerfEvents {
    private static final List<String> HARDWARE = List.of(
            "cycles",
            "instructions",
            "cache-references",
            "cache-misses",
            "branch-instructions",
            "branch-misses",
            "L1-dcache-load-misses",
            "LLC-load-misses",
            "dTLB-load-misses");
    private static final String PAGE_FAULTS = "page-faults";
    private static final String CONTEXT_SWITCHES = "context-switches";
    private static final long CAP_SYS_ADMIN_OR_PERFMON = (1L << 21) | (1L << 38);

    /** The choice is made once a batch, and a pool can grow within one. */
    private static final int THREADS_TO_EXPECT = 4096;

    private final String paranoid;
    private final boolean privileged;
    private final boolean hasCounters;

    /** {@code paranoid} is the text of {@code kernel.perf_event_paranoid}; empty where there is none. */
    PerfEvents(String paranoid, boolean privileged, boolean hasCounters) {
        this.paranoid = paranoid;
        this.privileged = privileged;
        this.hasCounters = hasCounters;
    }

    static PerfEvents ofThisMachine() {
        String[] sources = new File("/sys/bus/event_source/devices").list();
        return new PerfEvents(
                Proc.read("/proc/sys/kernel/perf_event_paranoid"),
                hasCapability(),
                sources == null || Arrays.stream(sources).anyMatch(name -> name.matches("cpu.*|arm.*pmu.*|armv\\d.*")));
    }

    /** Whether the agent may try perf events for CPU samples, which a timer can take too. */
    static boolean areSafeUnasked(boolean perfAllowed) {
        return SeccompFilter.ofThisProcess(perfAllowed) == SeccompFilter.HARMLESS
                && Proc.openFileLimit()
                        >= descriptorLimitFor(Math.max(THREADS_TO_EXPECT, Daemons.platformThreadCount()));
    }

    /** How a perf event that the user has named could harm the application, and what to change; null if it should not. */
    static @Nullable String danger(boolean perfAllowed) {
        if (SeccompFilter.ofThisProcess(perfAllowed) == SeccompFilter.SYSTEMD) {
            return "this service has a seccomp filter, and systemd may kill it for perf_event_open; if the filter"
                    + " allows that call, set dwell.perf.allowed=true or record with --perf-allowed";
        }
        long needed = descriptorLimitFor(Daemons.platformThreadCount());
        return Proc.openFileLimit() < needed
                ? "it takes a file descriptor for each thread; raise the JVM's limit on open files to " + needed
                : null;
    }

    /** Each thread's event is a file descriptor, and three quarters of those are left to the application. */
    private static long descriptorLimitFor(int threads) {
        return 4L * threads;
    }

    static boolean hasCapability() {
        return (Proc.statusMask("CapEff", 0) & CAP_SYS_ADMIN_OR_PERFMON) != 0;
    }

    static List<String> names() {
        List<String> names = new ArrayList<>(HARDWARE);
        names.addAll(List.of(PAGE_FAULTS, CONTEXT_SWITCHES));
        return names;
    }

    static boolean isKnown(String type) {
        return names().contains(type);
    }

    /** The smallest number of events between samples. */
    static long leastInterval(String event) {
        if (HARDWARE.contains(event)) {
            return event.endsWith("misses") ? 10_000 : 1_000_000;
        }
        return 2;
    }

    /** Why the event cannot be had, and what to change; null if it should work. */
    @Nullable
    String refusal(String event) {
        if (paranoid.isEmpty()) {
            return "this system has no perf events; they need Linux";
        }
        if (HARDWARE.contains(event) && !hasCounters) {
            return "this machine has no hardware counters; use one that exposes its PMU, or record with -e cpu,page-faults";
        }
        int needed = event.equals(CONTEXT_SWITCHES) ? 1 : 2;
        if (!privileged && Integer.parseInt(paranoid) > needed) {
            return "kernel.perf_event_paranoid is " + paranoid + "; run sysctl kernel.perf_event_paranoid=" + needed
                    + ", or give the JVM CAP_PERFMON";
        }
        return null;
    }

    boolean seesKernel() {
        return privileged || (!paranoid.isEmpty() && Integer.parseInt(paranoid) <= 1);
    }
}
