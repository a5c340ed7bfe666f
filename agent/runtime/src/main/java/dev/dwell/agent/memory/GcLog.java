package dev.dwell.agent.memory;

import com.sun.management.GarbageCollectionNotificationInfo;
import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.request.Ticker;
import dev.dwell.protocol.v1.ResourceUsage;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import javax.management.Notification;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/**
 * Follows the JVM's collections: why each ran, and what it left. What a young one leaves includes all the garbage in the old
 * generation, so only one that covers that generation tells what is alive.
 */
public final class GcLog implements NotificationListener {
    private static final String MARKING = "G1 Remark and Cleanup";
    private static final long EXACT_BYTES = 1 << 20;

    /** A concurrent collector's figure includes what was allocated meanwhile, and pages that are only partly full. */
    private static final long CONCURRENT_BYTES = 4 << 20;

    /** The share of the heap that G1 may leave as garbage in the old generation. */
    private static final double UNCOMPACTED = 0.05;

    private final ExplicitCollections explicit;
    private final Runnable onCollection;
    private final LongConsumer onLive;
    private final List<String> heapPools = new ArrayList<>();
    private final GcNotifications notifications = new GcNotifications(this);
    private final LongSupplier markingPauses;

    /** Before JDK 20 no bean has G1's remark and cleanup pauses. */
    private final LongSupplier unreportedNanos;

    private final Map<String, long[]> countAndMillis = new HashMap<>();
    private boolean concurrent;
    private boolean generationalZgc;
    private long markingPausesSeen;
    private long markingPausesSent;
    private long unreportedNanosSent;
    private long oldCyclesSent;
    private long committed;
    private long unmarkedStart;
    private volatile State state = new State(-1, -1, 0, 0, 0, 0);

    /** What the collections so far have left. A size is -1 and a ticker reading 0 before the first. */
    public static final class State {
        final long collected;
        final long live;
        final long liveError;
        final long oldCycles;

        /** When the last collection began that could free a sampled object. */
        public final long lastStart;

        /** When the last one began that covered the old generation. */
        public final long lastOldStart;

        private State(long collected, long live, long liveError, long oldCycles, long lastStart, long lastOldStart) {
            this.collected = collected;
            this.live = live;
            this.liveError = liveError;
            this.oldCycles = oldCycles;
            this.lastStart = lastStart;
            this.lastOldStart = lastOldStart;
        }
    }

    /**
     * @param onCollection is run just after each, on a thread of the JVM's
     * @param onLive is then given the live bytes, or -1 until they are known
     */
    public GcLog(HotSpot hotSpot, ExplicitCollections explicit, Runnable onCollection, LongConsumer onLive) {
        this.onLive = onLive;
        this.onCollection = onCollection;
        this.explicit = explicit;
        boolean g1 = HotSpot.flag("UseG1GC").equals("true");
        markingPauses = g1 ? hotSpot.counter("sun.gc.collector.2.invocations") : () -> 0;
        unreportedNanos = g1 && Runtime.version().feature() < 20 ? hotSpot.counter("sun.gc.collector.2.time") : () -> 0;
        markingPausesSeen = markingPauses.getAsLong();
        markingPausesSent = markingPausesSeen;
        unreportedNanosSent = unreportedNanos.getAsLong();
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) {
                heapPools.add(pool.getName());
            }
        }
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            concurrent |= collector.getName().endsWith("Cycles");
            generationalZgc |= collector.getName().equals("ZGC Minor Cycles");
        }
    }

    public void start(Internals internals) {
        notifications.start(internals);
    }

    public void stop() {
        notifications.stop();
    }

    /** Whether a whole collection runs beside the application. */
    boolean isConcurrent() {
        return concurrent;
    }

    /** Whether it is ZGC with generations. Only its major collections free a sampled object, and async-profiler does not notice. */
    boolean isGenerationalZgc() {
        return generationalZgc;
    }

    public synchronized State state() {
        noticeMarking();
        return state;
    }

    /** It runs on a thread of the JVM's, which also serves the application's listeners. */
    @Override
    public void handleNotification(Notification notification, @Nullable Object handback) {
        try {
            onCollection.run();
            add(GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData()));
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            // One collection is missed.
        }
    }

    private synchronized void add(GarbageCollectionNotificationInfo collection) {
        String name = collection.getGcName();
        boolean marking = name.equals("G1 Concurrent GC");
        long millis = collection.getGcInfo().getDuration();
        long[] sums = countAndMillis.computeIfAbsent(marking ? MARKING : collection.getGcCause(), cause -> new long[2]);
        sums[0] += name.endsWith("Pauses") ? 0 : 1;
        sums[1] += name.endsWith("Cycles") ? 0 : millis;
        if (collection.getGcCause().equals("System.gc()")) {
            explicit.see();
        }
        if (marking || name.endsWith("Pauses")) {
            return;
        }
        long used = 0;
        committed = 0;
        Map<String, MemoryUsage> after = collection.getGcInfo().getMemoryUsageAfterGc();
        for (String pool : heapPools) {
            MemoryUsage usage = after.get(pool);
            used += usage == null ? 0 : usage.getUsed();
            committed += usage == null ? 0 : usage.getCommitted();
        }
        long start = Ticker.now() - millis * 1_000_000;
        State last = state;
        if (collection.getGcAction().equals("end of major GC") || (concurrent && !name.contains("Minor"))) {
            // ZGC's young generation holds what was allocated during the collection.
            MemoryUsage old = after.get("ZGC Old Generation");
            long live = old == null ? used : old.getUsed();
            long error = concurrent ? CONCURRENT_BYTES + live / 50 : EXACT_BYTES + live / 200;
            set(new State(used, live, error, last.oldCycles + 1, start, start));
            markingPausesSeen = markingPauses.getAsLong();
        } else {
            // G1 frees what its marking found in the collections that follow it.
            set(new State(
                    used,
                    Math.min(last.live, used),
                    last.liveError,
                    last.oldCycles,
                    generationalZgc ? last.lastStart : start,
                    last.lastOldStart));
            noticeMarking();
            unmarkedStart = start;
        }
    }

    private void set(State next) {
        state = next;
        onLive.accept(next.live);
    }

    /** A cycle of G1's marking has two pauses, and begins with a young collection. */
    private void noticeMarking() {
        long pauses = markingPauses.getAsLong();
        State last = state;
        if (pauses >= markingPausesSeen + 2 && last.collected >= 0) {
            markingPausesSeen = pauses;
            long error = EXACT_BYTES + Math.round(UNCOMPACTED * (double) committed);
            set(new State(last.collected, last.collected, error, last.oldCycles + 1, last.lastStart, unmarkedStart));
        }
    }

    /** Adds what accrued since the last call. */
    synchronized void addTo(ResourceUsage.Builder usage) {
        State now = state();
        countAndMillis.forEach((cause, sums) -> {
            usage.putAmounts("gc.count:" + cause, (double) sums[0])
                    .putAmounts("gc.pause.nanos:" + cause, sums[1] * 1e6);
            sums[0] = 0;
            sums[1] = 0;
        });
        addUnreported(usage);
        usage.putAmounts("gc.old.cycles", (double) (now.oldCycles - oldCyclesSent));
        oldCyclesSent = now.oldCycles;
        if (now.collected >= 0) {
            usage.putLevels("heap.collected.bytes", (double) now.collected);
        }
        if (now.live >= 0) {
            usage.putLevels("heap.live.bytes", (double) now.live)
                    .putLevels("heap.live.error.bytes", (double) now.liveError);
        }
    }

    private void addUnreported(ResourceUsage.Builder usage) {
        long nanos = unreportedNanos.getAsLong();
        long pauses = markingPauses.getAsLong();
        if (nanos > 0) {
            double moreNanos = (double) (nanos - unreportedNanosSent);
            double more = (double) (pauses - markingPausesSent);
            usage.putAmounts("gc.count:" + MARKING, more)
                    .putAmounts("gc.pause.nanos:" + MARKING, moreNanos)
                    .putAmounts("gc.pauses", usage.getAmountsOrDefault("gc.pauses", 0) + more)
                    .putAmounts("gc.pause.nanos", usage.getAmountsOrDefault("gc.pause.nanos", 0) + moreNanos);
        }
        unreportedNanosSent = nanos;
        markingPausesSent = pauses;
    }
}
