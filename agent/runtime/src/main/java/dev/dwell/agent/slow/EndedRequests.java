package dev.dwell.agent.slow;

import dev.dwell.agent.call.CallLog;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.request.EndpointCounters;
import dev.dwell.agent.request.TrackedRequest;
import java.util.ArrayList;
import java.util.List;

/** The ended requests that the next batch describes, within bounds on their number and on what their calls hold. */
final class EndedRequests {
    private static final int CALL_SPANS = 100_000;

    /** A stack trace holds some kilobytes, and takes a fraction of a millisecond to read. */
    private static final int CALL_ORIGINS = 2000;

    final TailSamples tails = new TailSamples();

    private final EndpointCounters endpoints;
    private final Health health;
    private final FairShare<Watch> slow;

    /** Requests that were exported while they ran. Their ends must follow, so they are outside the bound. */
    private final List<Watch> exported = new ArrayList<>();

    private int freeSpans = CALL_SPANS;
    private int freeOrigins = CALL_ORIGINS;

    EndedRequests(int maxSlow, EndpointCounters endpoints, Health health) {
        this.slow = new FairShare<>(maxSlow);
        this.endpoints = endpoints;
        this.health = health;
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
            exported.add(watch);
        } else if (isSlow) {
            keepSlow(watch);
        } else if (request.verdict() == TrackedRequest.Verdict.TAIL) {
            tails.offer(watch, endpoints.tailNanos(request.name()));
        } else {
            watch.finish();
        }
    }

    private void keepSlow(Watch watch) {
        Watch loser = slow.offer(watch.request.name(), watch, watch.lastSnapshot() != 0);
        if (loser != null) {
            loser.drop();
            health.dropped(Drop.SLOW_REQUESTS, 1);
        }
        CallLog calls = watch.request.calls();
        if (calls != null) {
            freeSpans -= calls.keepSpans(freeSpans);
            freeOrigins -= calls.keepOrigins(freeOrigins);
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
        freeSpans = CALL_SPANS;
        freeOrigins = CALL_ORIGINS;
        return all;
    }
}
