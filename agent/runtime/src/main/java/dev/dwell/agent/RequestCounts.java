package dev.dwell.agent;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import dev.dwell.protocol.v1.RequestCount;
import java.util.List;

/** Each endpoint's counts and calls, and the application's packages, by which the calls' callers are found. */
final class RequestCounts implements BatchPart {
    private static final long TAILS_EVERY_NANOS = 500_000_000;

    private final RequestTracker tracker;
    private final AppCode app;
    private long nextTails;

    RequestCounts(RequestTracker tracker, AppCode app) {
        this.tracker = tracker;
        this.app = app;
    }

    @Override
    public boolean tick() {
        if (Ticker.now() >= nextTails) {
            nextTails = Ticker.now() + TAILS_EVERY_NANOS;
            tracker.endpoints().learnTails();
            app.refreshIfManyAreNew();
        }
        return false;
    }

    @Override
    public void addTo(BatchDraft draft) {
        draft.status.addAllAppPackages(app.refresh());
        tracker.handOvers().readStacks(app);
        List<RequestCount> counts = tracker.drainCounts(origin -> app.callerOf(origin.read().frames));
        draft.batch.addAllRequestCounts(counts);
        draft.usage.putAmounts(
                "requests", counts.stream().mapToDouble(RequestCount::getCount).sum());
    }
}
