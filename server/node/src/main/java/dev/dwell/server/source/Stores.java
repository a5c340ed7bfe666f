package dev.dwell.server.source;

import dev.dwell.server.ingest.Retention;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.Store;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The raw rows and their rollups, each with how long it is kept.
 *
 * @param compacting the lock that keeps a removal from meeting this node's compactor
 */
public record Stores(Store raw, Retention retention, Store rollups, Retention rollupRetention, Object compacting) {
    public Stores(Store raw, Retention retention, Store rollups, Retention rollupRetention) {
        this(raw, retention, rollups, rollupRetention, new Object());
    }

    public Clock clock() {
        return retention.clock();
    }

    /** The earliest time that either keeps. */
    public long cutoffMs() {
        return Math.min(retention.cutoffMs(), Hours.floor(rollupRetention.cutoffMs()) + Hours.MS);
    }

    /** Every service, with the time for which either has data. */
    public List<ServiceSpan> services() {
        Map<String, ServiceSpan> spans = new TreeMap<>();
        raw.services().stream()
                .filter(span -> span.toMs() >= retention.cutoffMs())
                .forEach(span -> spans.put(
                        span.service(),
                        new ServiceSpan(span.service(), Math.max(span.fromMs(), retention.cutoffMs()), span.toMs())));
        // A rollup spans its whole hour, so it only tells what the raw rows no longer can.
        for (ServiceSpan span : rollups.services()) {
            ServiceSpan known = spans.get(span.service());
            if (span.toMs() >= cutoffMs()
                    && (known == null || span.fromMs() < Hours.floor(known.fromMs()) - Hours.MS / 2)) {
                spans.put(
                        span.service(),
                        new ServiceSpan(
                                span.service(),
                                Math.max(span.fromMs(), cutoffMs()),
                                known == null ? span.toMs() : known.toMs()));
            }
        }
        return List.copyOf(spans.values());
    }
}
