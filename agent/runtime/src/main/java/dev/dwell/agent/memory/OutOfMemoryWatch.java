package dev.dwell.agent.memory;

import dev.dwell.agent.jvm.HeapCanary;
import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.host.JvmReports;
import java.lang.management.ManagementFactory;

/** Counts the JVM's OutOfMemoryErrors. Asking takes 10 ms, so it asks only after soft references were cleared, as they are before each. */
final class OutOfMemoryWatch {
    private static final long YOUNG_JVM_MILLIS = 5000;

    private final HotSpot hotSpot;
    private final HeapCanary canary = new HeapCanary();
    private boolean askAgain = ManagementFactory.getRuntimeMXBean().getUptime() > YOUNG_JVM_MILLIS;
    private long errors;

    OutOfMemoryWatch(HotSpot hotSpot) {
        this.hotSpot = hotSpot;
    }

    boolean isPressed() {
        return canary.isCleared();
    }

    /** Since the JVM started. */
    long errors() {
        boolean pressed = isPressed();
        if (pressed || askAgain) {
            errors = Math.max(errors, JvmReports.outOfMemoryErrors(hotSpot.run("VM.info")));
        }
        // The error may come a moment after the clearing.
        askAgain = pressed;
        if (pressed) {
            canary.renew(0);
        }
        return errors;
    }
}
