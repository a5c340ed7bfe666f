package dev.dwell.agent.memory;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.agent.request.Ticker;
import java.util.function.BooleanSupplier;

/** Has the JVM collect its old generation. Only a user's command leads here. */
final class AskedCollections {
    private static final long PATIENCE_NANOS = 3_000_000_000L;
    private static final long POLL_NANOS = 2_000_000;
    private static final String PERIOD = "G1PeriodicGCInterval";

    private final HotSpot hotSpot;
    private final GcLog collections;
    private int count;
    private long pausedNanos;

    AskedCollections(HotSpot hotSpot, GcLog collections) {
        this.hotSpot = hotSpot;
        this.collections = collections;
    }

    /** Returns once the collection is in the log, or it is taking long. A collector that would have to pause may do nothing. */
    void collect(LeakSearch.Collections allowed) {
        GcLog.State before = collections.state();
        if (allowed == LeakSearch.Collections.NONE) {
            return;
        } else if (allowed == LeakSearch.Collections.FULL || collections.isConcurrent()) {
            long start = Ticker.now();
            hotSpot.run("GC.run");
            boolean pauses = !collections.isConcurrent()
                    && !HotSpot.flag("ExplicitGCInvokesConcurrent").equals("true");
            count += pauses ? 1 : 0;
            pausedNanos += pauses ? Ticker.now() - start : 0;
        } else if (HotSpot.flag("UseG1GC").equals("true")
                && HotSpot.flag(PERIOD).equals("0")) {
            // G1 has no command for a marking cycle, but starts one when it has not collected for this many
            // milliseconds.
            hotSpot.run("VM.set_flag " + PERIOD + " 2");
            try {
                await(() -> collections.state().oldCycles > before.oldCycles);
            } finally {
                hotSpot.run("VM.set_flag " + PERIOD + " 0");
            }
            return;
        } else {
            return;
        }
        await(() -> collections.state().oldCycles > before.oldCycles);
    }

    private static void await(BooleanSupplier condition) {
        for (long start = Ticker.now(); !condition.getAsBoolean() && Ticker.now() - start < PATIENCE_NANOS; ) {
            Daemons.pause(POLL_NANOS);
        }
    }

    /** Empty if none has paused the JVM. */
    String pausesInWords() {
        return count == 0
                ? ""
                : "To see what is alive, Dwell asked for " + count
                        + (count == 1 ? " full collection" : " full collections") + ", which paused the JVM for "
                        + Math.max(1, pausedNanos / 1_000_000) + " ms in all.";
    }
}
