package dev.dwell.agent.slow;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.request.EndpointCounters;
import dev.dwell.agent.request.OpenRequests;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TrackedRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Bounds what the open requests hold. The application may have dropped unclosed those that are neither watched nor on a thread, and
 * then only the table keeps them alive. The oldest of these leave it; one that is closed after all still counts.
 */
final class OpenBudget {
    private static final long BYTES_PER_SLOT = 1024;
    private static final long CHECK_NANOS = 1_000_000_000;

    /** From this age a request makes room in a crowded table for new ones. */
    private static final long STALE_NANOS = 60_000_000_000L;

    private final OpenRequests table;
    private final EndpointCounters endpoints;
    private final HeapBudgets budgets;
    private final Health health;
    private final long maxBytes;
    private final long slots;
    private long nextCheck;
    private int countAtCheck;
    private volatile long heldBytes;

    OpenBudget(Settings settings, RequestTracker tracker, Health health) {
        this.table = tracker.open();
        this.endpoints = tracker.endpoints();
        this.budgets = tracker.budgets;
        this.health = health;
        this.slots = settings.number(Setting.SLOW_QUEUE_SIZE);
        this.maxBytes = settings.has(Setting.SLOW_QUEUE_SIZE)
                ? slots * BYTES_PER_SLOT
                : HeapShare.atMost(slots * BYTES_PER_SLOT);
        budgets.add(() -> heldBytes);
    }

    /** It looks once a second, or as soon as the open requests have doubled. */
    void enforce(List<TrackedRequest> open, Set<TrackedRequest> watched, long now) {
        if (open.size() <= watched.size()) {
            heldBytes = 0;
            return;
        } else if (now < nextCheck && open.size() <= 2 * countAtCheck) {
            return;
        }
        long mostBytes = budgets.scale(maxBytes);
        List<TrackedRequest> parked = new ArrayList<>();
        long bytes = 0;
        for (TrackedRequest request : open) {
            if (request.end() == 0 && !watched.contains(request) && !request.taskList.isOnAThread()) {
                parked.add(request);
                bytes += request.estimateBytes();
            }
        }
        int count = open.size();
        // A free slot is found by chance, so a table that is three quarters full is brought down to half.
        long maxCount = count > slots - slots / 4 ? slots / 2 : count;
        if (bytes > mostBytes || count > maxCount) {
            parked.sort((a, b) -> Long.compare(a.start, b.start));
            for (TrackedRequest oldest : parked) {
                if (bytes <= mostBytes && (count <= maxCount || now - oldest.start < STALE_NANOS)) {
                    break;
                }
                table.remove(oldest);
                bytes -= oldest.estimateBytes();
                count--;
                if (!oldest.isEndless() && endpoints.thresholdNanos(oldest.name()) != Thresholds.NEVER) {
                    health.dropped(Drop.UNWATCHED_REQUESTS, 1);
                }
            }
        }
        nextCheck = now + CHECK_NANOS;
        countAtCheck = count;
        heldBytes = bytes;
    }
}
