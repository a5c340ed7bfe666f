package dev.dwell.agent.hook;

import dev.dwell.agent.jvm.Internals;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Weaves the classes that were loaded without it. On a full stack or heap the JVM may fail to call the weaver at all, and
 * nothing tells of that, so the loaded classes are looked through now and then.
 */
final class MissedClasses {
    private final Weaver weaver;
    private final Internals internals;
    private final long lookEveryNanos;
    private final LongSupplier clock;
    private long lastLook;

    /** How many the JVM had loaded at the last look that found none. */
    private long classesChecked;

    MissedClasses(Weaver weaver, Internals internals, long lookEveryNanos, LongSupplier clock) {
        this.weaver = weaver;
        this.internals = internals;
        this.lookEveryNanos = lookEveryNanos;
        this.clock = clock;
        this.lastLook = clock.getAsLong();
    }

    void weaveIfDue(Instrumentation instrumentation) {
        if (clock.getAsLong() - lastLook < lookEveryNanos) {
            return;
        }
        lastLook = clock.getAsLong();
        long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        if (loaded == classesChecked) {
            return;
        }
        List<Class<?>> missed = weaver.missedAmong(internals.loadedClasses(), instrumentation);
        classesChecked = missed.isEmpty() ? loaded : classesChecked;
        // The same shortage may have broken a class's initializer. That is no reason to switch a hook off.
        Weaver.retransform(instrumentation, missed).keySet().forEach(weaver::markSeen);
    }
}
