package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.api.Scope;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/** Fills the heap and then allocates nothing itself, so that any further collection or error is the agent's. */
final class HeldHeap {
    private static final long CALM_NANOS = 2_000_000_000L;
    private static final long PATIENCE_NANOS = 90_000_000_000L;
    private static final int FEW_COLLECTIONS = 200;
    private static final String OVERLONG = "x".repeat(2000);
    private static final Runnable NOTHING = Thread::onSpinWait;
    private static final GarbageCollectorMXBean[] COLLECTORS =
            ManagementFactory.getGarbageCollectorMXBeans().toArray(new GarbageCollectorMXBean[0]);

    private HeldHeap() {}

    /** Throws unless the collections stop for a while, and stay rare for so many seconds more. */
    static void fillUntilCalm(int moreSeconds) {
        // Linking a call needs memory too.
        useApi(Dwell.begin("during"));
        awaitCalm(0);
        Work.sink = OutOfMemoryError.class;
        Request open = Dwell.begin("during");
        Work.sleep(1000); // The first slow request ends on the full heap.
        fill(16_384);
        fill(0);
        useApi(open);
        boolean calm = awaitCalm(PATIENCE_NANOS);
        long before = collections();
        for (int i = 0; i < moreSeconds; i++) {
            LockSupport.parkNanos(1_000_000_000);
        }
        long later = collections() - before;
        Work.sink = NOTHING;
        if (!calm || later > FEW_COLLECTIONS) {
            throw new IllegalStateException(calm ? later + " collections came later" : "the collections never stopped");
        }
    }

    private static void fill(int bytesEach) {
        try {
            while (true) {
                Work.sink = new Object[] {Work.sink, new byte[bytesEach]};
            }
        } catch (OutOfMemoryError full) {
            // It stays full for as long as the sink holds the chain.
        }
    }

    private static void useApi(Request open) {
        try (Scope scope = open.attach()) {
            Dwell.current().label("key", "value");
            Dwell.wrap(NOTHING).run();
        }
        open.name(OVERLONG).trace(OVERLONG, OVERLONG).name("during");
        open.label("key", "other").close();
        Dwell.request("during").close();
        Dwell.begin("during").close();
    }

    private static boolean awaitCalm(long patienceNanos) {
        long start = System.nanoTime();
        long calmSince = start;
        long seen = collections();
        do {
            LockSupport.parkNanos(100_000_000);
            long count = collections();
            if (count != seen) {
                seen = count;
                calmSince = System.nanoTime();
            } else if (System.nanoTime() - calmSince >= CALM_NANOS) {
                return true;
            }
        } while (System.nanoTime() - start < patienceNanos);
        return false;
    }

    private static long collections() {
        long sum = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) {
            sum += collector.getCollectionCount();
        }
        return sum;
    }
}
