package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Proc;

/** The ways to sample CPU. */
enum CpuEngine {
    JFR_CPU_TIME("jfr-cpu-time"),
    ASYNC("async"),
    /** async-profiler on a real-time signal, for when something else handles SIGPROF. */
    ASYNC_SPARE_SIGNAL("async"),
    /** Sees only running Java code, a few threads at a time. */
    JFR("jfr");

    private static final long SIGPROF_MASK = 1L << 26;

    final String label;

    CpuEngine(String label) {
        this.label = label;
    }

    static boolean hasCpuTimeSampler() {
        return Runtime.version().feature() >= 25
                && Proc.ON_LINUX
                && ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    }

    static boolean isSigprofTaken() {
        return (Proc.statusMask("SigCgt", SIGPROF_MASK) & SIGPROF_MASK) != 0;
    }

    /** Whether it depends on SIGPROF, so that a spare signal may help when it falls silent. */
    boolean canBeReplaced() {
        return this == JFR_CPU_TIME || this == ASYNC;
    }

    boolean isAsync() {
        return this == ASYNC || this == ASYNC_SPARE_SIGNAL;
    }
}
