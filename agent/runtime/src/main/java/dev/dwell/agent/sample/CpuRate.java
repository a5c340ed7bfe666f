package dev.dwell.agent.sample;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.jvm.Proc;

/** How async-profiler is to sample CPU, and how often. */
final class CpuRate {
    private static final long STEADY_NANOS = 20_000_000;

    /** Perf events show kernel frames and need no tick, but cost time at each context switch. */
    final boolean prefersTimer;

    private final boolean perfAllowed;
    private final long nanos;
    private final boolean mayWiden;

    CpuRate(Settings settings) {
        String engine = settings.text(Setting.CPU_ENGINE);
        // A file may be of a short program, which would be over before the timer is seen to miss work.
        boolean timer = engine.equals("timer") || (engine.equals("auto") && settings.has(Setting.SERVER));
        nanos = settings.number(Setting.CPU_INTERVAL);
        prefersTimer = timer && nanos >= TimerMisses.TICK_NANOS && Proc.ON_LINUX;
        perfAllowed = settings.flag(Setting.PERF_ALLOWED);
        mayWiden = timer && !settings.has(Setting.CPU_INTERVAL);
    }

    /** Whether perf events might harm the application. */
    boolean requiresTimer() {
        return !PerfEvents.areSafeUnasked(perfAllowed);
    }

    /** @param steady whether nobody has begun to look for a while */
    long intervalNanos(boolean steady) {
        return steady && mayWiden ? STEADY_NANOS : nanos;
    }
}
