package dev.dwell.agent.sample;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;

/** How async-profiler is to sample CPU, and how often. */
final class CpuRate {
    /** A CPU timer fires at most once in a kernel tick, which may be this long. */
    private static final long LONGEST_TICK_NANOS = 10_000_000;

    private static final long STEADY_NANOS = 20_000_000;

    /** Perf events show kernel frames, but cost time at each context switch. */
    final boolean usesTimer;

    private final long nanos;
    private final boolean mayWiden;

    CpuRate(Settings settings) {
        boolean automatic = settings.text(Setting.CPU_ENGINE).equals("auto");
        nanos = settings.number(Setting.CPU_INTERVAL);
        usesTimer = automatic && nanos >= LONGEST_TICK_NANOS && "Linux".equals(System.getProperty("os.name"));
        mayWiden = automatic && !settings.has(Setting.CPU_INTERVAL);
    }

    /** @param steady whether nobody has begun to look for a while */
    long intervalNanos(boolean steady) {
        return steady && mayWiden ? STEADY_NANOS : nanos;
    }
}
