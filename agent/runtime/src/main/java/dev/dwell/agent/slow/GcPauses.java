package dev.dwell.agent.slow;

import dev.dwell.agent.request.Ticker;
import dev.dwell.protocol.v1.SlowPause;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;

/** Recent collection pauses. Their length is the JVM's own. Each is taken to end when it is noticed, so a collection wakes the wheel. */
public final class GcPauses {
    private static final int KEPT = 8192;

    private final List<GarbageCollectorMXBean> collectors = pausingCollectors();

    /** Made whole, since it would grow just when the heap is full, and lose its pauses if that failed. */
    private final Deque<long[]> startsAndEnds = new ArrayDeque<>(KEPT + 1);

    private final boolean isConcurrent =
            collectors.size() < ManagementFactory.getGarbageCollectorMXBeans().size();
    private WeakReference<Object> canary = new WeakReference<>(new Object());
    private long millis = millisOf(collectors);
    private long polled = Ticker.now();

    /** Concurrent collectors have a second bean that counts whole cycles, during which the application runs. */
    public static List<GarbageCollectorMXBean> pausingCollectors() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(bean -> !bean.getName().endsWith("Cycles"))
                .collect(Collectors.toList());
    }

    static long millisOf(List<GarbageCollectorMXBean> collectors) {
        long total = 0;
        for (GarbageCollectorMXBean collector : collectors) {
            total += Math.max(0, collector.getCollectionTime());
        }
        return total;
    }

    /** A pause also stops the caller, so a long one has just ended. Unless told to, it asks only after a collection. */
    void poll(boolean ask) {
        boolean collected = canary.get() == null;
        canary = collected ? new WeakReference<>(new Object()) : canary;
        // A concurrent collector's pauses come before it clears anything.
        long total = ask || collected || isConcurrent ? millisOf(collectors) : millis;
        long now = Ticker.now();
        if (total > millis) {
            startsAndEnds.add(new long[] {Math.max(polled, now - (total - millis) * 1_000_000), now});
            if (startsAndEnds.size() > KEPT) {
                startsAndEnds.remove();
            }
        }
        millis = total;
        polled = now;
    }

    /** The pauses that overlap {@code from} to {@code to}, as offsets from {@code origin}. */
    List<SlowPause> between(long from, long to, long origin) {
        Deque<SlowPause> pauses = new ArrayDeque<>();
        for (Iterator<long[]> newestFirst = startsAndEnds.descendingIterator(); newestFirst.hasNext(); ) {
            long[] pause = newestFirst.next();
            if (pause[1] <= from) {
                break;
            }
            if (pause[0] < to) {
                pauses.addFirst(SlowPause.newBuilder()
                        .setOffset(pause[0] - origin)
                        .setDurationNanos(pause[1] - pause[0])
                        .build());
            }
        }
        return new ArrayList<>(pauses);
    }
}
