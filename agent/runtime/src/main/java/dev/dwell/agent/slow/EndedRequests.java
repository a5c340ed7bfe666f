package dev.dwell.agent.slow;

import dev.dwell.agent.call.CallLog;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.request.EndpointCounters;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TrackedRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The ended requests that the next batch describes, within bounds on their number and on what they hold. */
final class EndedRequests {
    private static final int CALL_SPANS = 100_000;

    /** A stack trace holds some kilobytes, and takes a fraction of a millisecond to read. */
    private static final int CALL_ORIGINS = 2000;

    private static final long MAX_BYTES = HeapShare.atMost(32 << 20);

    final TailSamples tails = new TailSamples();

    private final EndpointCounters endpoints;
    private final HeapBudgets budgets;
    private final Health health;
    private final FairShare<Watch> slow;

    /** Requests that were exported while they ran. Their ends must follow, so they are outside the bound. */
    private final List<Watch> exported = new ArrayList<>();

    private final AtomicLong heldBytes = new AtomicLong();
    private int freeSpans = CALL_SPANS;
    private int freeOrigins = CALL_ORIGINS;

    EndedRequests(int maxSlow, RequestTracker tracker, Health health) {
        this.slow = new FairShare<>(maxSlow);
        this.endpoints = tracker.endpoints();
        this.budgets = tracker.budgets;
        this.health = health;
        budgets.add(heldBytes::get);
    }

    /** Keeps it or frees it. A request may be offered twice, and only the first time counts. */
    void offer(Watch watch) {
        TrackedRequest request = watch.request;
        boolean isSlow = request.verdict() == TrackedRequest.Verdict.SLOW;
        if (isSlow) {
            watch.thresholdNanos = endpoints.thresholdNanos(request.name());
        }
        if (!request.claimEnd()) {
            watch.finish();
        } else if (watch.exportedUntil != 0) {
            charge(watch);
            exported.add(watch);
        } else if (isSlow) {
            keepSlow(watch);
        } else if (request.verdict() == TrackedRequest.Verdict.TAIL) {
            keepInTail(watch);
        } else {
            watch.finish();
        }
    }

    private void keepSlow(Watch watch) {
        Watch loser = slow.offer(watch.request.name(), watch, watch.lastSnapshot() != 0);
        if (loser != null) {
            dropSlow(loser);
        }
        if (loser == watch) {
            return;
        }
        CallLog calls = watch.request.calls();
        if (calls != null) {
            freeSpans -= calls.keepSpans(freeSpans);
            freeOrigins -= calls.keepOrigins(freeOrigins);
        }
        charge(watch);
        while (heldBytes.get() > maxBytes() && slow.size() > 1) {
            dropSlow(slow.evict());
        }
    }

    /** Outliers leave half of the room to slow requests. */
    private void keepInTail(Watch watch) {
        charge(watch);
        drop(heldBytes.get() > maxBytes() / 2 ? watch : tails.offer(watch, endpoints.tailNanos(watch.request.name())));
    }

    /** As room gets scarce, a request first loses its own stack traces, and then its calls' timeline. */
    private void charge(Watch watch) {
        TrackedRequest request = watch.request;
        long bytes = request.estimateBytes();
        if (heldBytes.get() + bytes > maxBytes() / 2) {
            request.forgetOrigins();
            bytes = request.estimateBytes();
        }
        CallLog calls = request.calls();
        if (calls != null && heldBytes.get() + bytes > maxBytes() / 4 * 3) {
            calls.keepSpans(0);
            bytes = request.estimateBytes();
        }
        watch.requestBytes = bytes;
        heldBytes.addAndGet(bytes);
    }

    private long maxBytes() {
        return budgets.scale(MAX_BYTES);
    }

    private void dropSlow(Watch watch) {
        drop(watch);
        health.dropped(Drop.SLOW_REQUESTS, 1);
    }

    private void drop(@Nullable Watch watch) {
        if (watch != null) {
            heldBytes.addAndGet(-watch.requestBytes);
            watch.drop();
        }
    }

    int size() {
        return slow.size() + exported.size();
    }

    List<Watch> drain() {
        List<Watch> all = new ArrayList<>(exported);
        all.addAll(slow.items());
        all.addAll(tails.drain());
        exported.clear();
        slow.clear();
        heldBytes.set(0);
        freeSpans = CALL_SPANS;
        freeOrigins = CALL_ORIGINS;
        return all;
    }
}
