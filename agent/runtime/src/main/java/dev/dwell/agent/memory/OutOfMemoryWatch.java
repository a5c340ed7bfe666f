package dev.dwell.agent.memory;

import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.host.JvmReports;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;

/** Counts the JVM's OutOfMemoryErrors. Asking takes 10 ms, so it asks only after soft references were cleared, as they are before each. */
final class OutOfMemoryWatch {
    private static final long YOUNG_JVM_MILLIS = 5000;

    private final HotSpot hotSpot;
    private SoftReference<Object> canary = new SoftReference<>(new Object());
    private boolean askAgain = ManagementFactory.getRuntimeMXBean().getUptime() > YOUNG_JVM_MILLIS;
    private long errors;

    OutOfMemoryWatch(HotSpot hotSpot) {
        this.hotSpot = hotSpot;
    }

    /** Reading the reference also keeps the JVM from clearing it for its age. */
    boolean isPressed() {
        return canary.get() == null;
    }

    /** Since the JVM started. */
    long errors() {
        boolean pressed = isPressed();
        if (pressed || askAgain) {
            errors = Math.max(errors, JvmReports.outOfMemoryErrors(hotSpot.run("VM.info")));
        }
        // The error may come a moment after the clearing.
        askAgain = pressed;
        canary = pressed ? new SoftReference<>(new Object()) : canary;
        return errors;
    }
}
