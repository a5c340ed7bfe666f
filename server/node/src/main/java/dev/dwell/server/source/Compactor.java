package dev.dwell.server.source;

import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.Query;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.source.AgentReport;
import dev.dwell.core.source.Dimension;
import dev.dwell.core.source.Interval;
import dev.dwell.core.source.Series;
import dev.dwell.core.source.Tally;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.TableRows;
import dev.dwell.server.store.TooHeavyException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a rollup of each closed hour whose raw rows are all still kept. A rollup is one write, under a new version, so
 * several nodes may compact at once and any may be killed.
 */
public final class Compactor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);

    /** How long after its end an hour is closed, and about how often the compactor looks. */
    private static final long WAIT_MS = 300_000;

    private static final String INSTANCE = "instance";
    private static final Set<Dimension> KEPT =
            EnumSet.of(Dimension.STACK, Dimension.STATE, Dimension.CLASS, Dimension.REQUEST, Dimension.LABELS);

    private final Stores stores;
    private final SecureRandom random = new SecureRandom();
    private final Set<Selection> tooHeavy = new HashSet<>();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "dwell-compactor"));

    public Compactor(Stores stores) {
        this.stores = stores;
    }

    /** Each node begins at a moment of its own, so that two seldom work on one hour. */
    public void start() {
        var unused = timer.scheduleWithFixedDelay(
                this::tryRun, 60_000 + random.nextLong(WAIT_MS), WAIT_MS, TimeUnit.MILLISECONDS);
    }

    private void tryRun() {
        try {
            run();
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.warn("Compaction will be tried again: {}", e.getMessage());
        }
    }

    /** Returns how many rollups it made. */
    public int run() {
        long fromMs = Hours.floor(Math.max(
                                stores.retention().cutoffMs(),
                                stores.rollupRetention().cutoffMs())
                        + WAIT_MS)
                + Hours.MS;
        long toMs = Hours.floor(stores.clock().millis() - WAIT_MS);
        if (fromMs >= toMs) {
            return 0;
        }
        Hours hours = new Hours(stores, new Selection("", fromMs, toMs, Map.of()));
        int made = 0;
        for (var hour : hours.batches().entrySet()) {
            for (String service : hour.getValue().keySet()) {
                Selection range = new Selection(service, hour.getKey(), hour.getKey() + Hours.MS, Map.of());
                if (!timer.isShutdown() && hours.needsRollup(hour.getKey(), service) && compact(range)) {
                    made++;
                }
            }
        }
        return made;
    }

    private boolean compact(Selection hour) {
        synchronized (stores.compacting()) {
            if (tooHeavy.contains(hour) || !new Hours(stores, hour).needsRollup(hour.fromMs(), hour.service())) {
                return false;
            }
            try {
                stores.rollups().write(rollup(hour));
                return true;
            } catch (TooHeavyException e) {
                tooHeavy.add(hour);
                LOG.warn(
                        "{} gets no rollup of the hour from {}: {}",
                        hour.service(),
                        Instant.ofEpochMilli(hour.fromMs()),
                        e.getMessage());
                return false;
            }
        }
    }

    /**
     * An interval for each JVM with its totals and readings, one for each set of shared labels with its requests, and one
     * with all samples. A sample goes by its own time, and the rest by the end of its interval.
     */
    public List<Interval> rollup(Selection hour) {
        long version = random.nextLong() >>> 1;
        // Counted first: a batch that arrives during the other reads then outdates this rollup.
        Map<List<String>, Jvm> jvms = new JvmRows(List.of(Slice.raw(stores.raw(), hour))).jvms();
        List<Slice> ending =
                List.of(new Slice(stores.raw(), hour.during(0, Selection.END_MS), hour.fromMs(), hour.toMs(), null));
        ProfileRows profiles = new ProfileRows(ending);
        Map<String, Map<Series, Tally>> tallies = profiles.tallies(INSTANCE);
        Map<List<String>, List<Note>> notes = profiles.notes(INSTANCE);
        Map<String, List<Usage>> readings = new ReadingRows(ending, Selection.END_MS).byInstance();
        Map<Jvm, AgentReport> agents = new JvmRows(ending)
                .statuses(jvms).stream().collect(Collectors.toMap(Jvm.Status::jvm, Jvm.Status::agent));
        RequestRows counts = new RequestRows(ending, INSTANCE);
        Map<String, List<RequestStats>> requests = counts.endpoints(true);
        Map<String, RecordedRequests> recorded = counts.recorded();

        List<Interval> parts = new ArrayList<>();
        for (Jvm jvm : jvms.values()) {
            Set<String> noted = new HashSet<>();
            List<Tally> own = new ArrayList<>();
            Provenance period = Provenance.UNKNOWN;
            for (Tally tally : tallies.getOrDefault(jvm.instance(), Map.of()).values()) {
                String type = tally.signal().type();
                List<Note> once =
                        noted.add(type) ? notes.getOrDefault(List.of(jvm.instance(), type), List.of()) : List.of();
                own.add(new Tally(
                        tally.series(), tally.weight(), tally.provenance().withNotes(once)));
                period = period.plus(tally.provenance());
            }
            long endMs = Math.min(jvm.endMs(), hour.toMs() - 1);
            parts.add(new Interval(
                    new Interval.Id(jvm.instance(), version),
                    hour.service(),
                    jvm.labels(),
                    own.isEmpty() ? jvm.startMs() * 1_000_000 : period.startNanos(),
                    own.isEmpty() ? endMs * 1_000_000 : period.endNanos(),
                    jvm.startMs(),
                    endMs,
                    jvm.batches(),
                    List.of(),
                    own,
                    RecordedRequests.UNKNOWN,
                    notes.getOrDefault(List.of(jvm.instance(), TableRows.ALL_TYPES), List.of()),
                    List.of(),
                    readings.getOrDefault(jvm.instance(), List.of()),
                    agents.get(jvm),
                    jvm.app(),
                    List.of(),
                    new byte[0]));
        }
        jvms.values().stream()
                .collect(Collectors.groupingBy(jvm -> Fields.shared(jvm.labels())))
                .forEach((labels, alike) -> parts.add(shared(
                        new Interval.Id("\n" + parts.size(), version),
                        hour,
                        labels,
                        List.of(),
                        alike.stream()
                                .map(jvm -> recorded.getOrDefault(jvm.instance(), RecordedRequests.UNKNOWN))
                                .reduce(RecordedRequests.UNKNOWN, RecordedRequests::plus),
                        RequestStats.byName(alike.stream()
                                .flatMap(jvm -> requests.getOrDefault(jvm.instance(), List.of()).stream())
                                .toList()))));
        parts.add(shared(
                new Interval.Id("\n", version),
                hour,
                Map.of(),
                samples(hour, version),
                RecordedRequests.UNKNOWN,
                List.of()));
        return parts;
    }

    /** A rollup's samples have its version in place of a trace id. It has none of a level, which cannot be summed. */
    private List<Profile> samples(Selection hour, long version) {
        ProfileRows rows = new ProfileRows(List.of(Slice.raw(stores.raw(), hour)));
        return rows.tallies("service").getOrDefault(hour.service(), Map.of()).keySet().stream()
                .filter(series -> !series.signal().isLevel())
                .map(series -> rows.samples(List.of(series), Query.ALL, KEPT, 0, 1)
                        .mapTimes(none -> hour.nanos().from())
                        .mapContexts(context ->
                                context.withRequest(context.request(), Long.toString(version), context.labels())))
                .toList();
    }

    private static Interval shared(
            Interval.Id id,
            Selection hour,
            Map<String, String> labels,
            List<Profile> samples,
            RecordedRequests recorded,
            List<RequestStats> requests) {
        return new Interval(
                id,
                hour.service(),
                labels,
                hour.nanos().from(),
                hour.nanos().to(),
                hour.fromMs(),
                hour.toMs() - 1,
                0,
                samples,
                List.of(),
                recorded,
                List.of(),
                requests,
                List.of(),
                null,
                AppFrames.DEFAULT,
                List.of(),
                new byte[0]);
    }

    @Override
    public void close() {
        timer.shutdown();
        try {
            timer.awaitTermination(Store.QUERY_TIME.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
