package dev.dwell.server.source;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.Filters;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.SlowOrder;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.core.source.Detail;
import dev.dwell.core.source.Dimension;
import dev.dwell.core.source.JvmRun;
import dev.dwell.core.source.Series;
import dev.dwell.core.source.Source;
import dev.dwell.core.source.Tally;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.TableRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stores, for the length of one request. What several of its questions need is read once. */
public final class StoreSource implements Source {
    private static final String SERVICE = "service";

    /** Past about this many, a JVM's neighbouring readings are joined. */
    private static final int MAX_READINGS = 4_000;

    private final Stores stores;
    private final Ranges ranges;
    private final Map<List<Object>, Object> known = new HashMap<>();

    /** @param files the store holds files to look at, so a range is by default all of it and not the last hour */
    public StoreSource(Stores stores, boolean files) {
        this.stores = stores;
        ranges = new Ranges(stores, files);
    }

    public Ranges ranges() {
        return ranges;
    }

    @Override
    public List<String> types(Question question) {
        return SeriesChoice.types(tallies(service(question).withoutLabels()));
    }

    @Override
    public Contents contents(Question question) {
        Provenance first = SeriesChoice.of(tallies(service(question)), question.query(), new ArrayList<>()).stream()
                .map(Tally::provenance)
                .reduce(Provenance.UNKNOWN, Provenance::plus);
        Found<SlowSummary> kept = slowSummaries(question, false);
        Counted counted = counted(question);
        return new Contents(
                Map.of(SERVICE, question.service()),
                Provenance.UNKNOWN
                        .withPeriod(first.startNanos(), first.endNanos(), first.durationNanos())
                        .withNotes(notes(question)),
                List.of(),
                kept.notes().isEmpty() || counted == null
                        ? kept.items().size()
                        : (int) Math.min(counted.slow(), Integer.MAX_VALUE));
    }

    @Override
    public Samples samples(Question question, Detail detail) {
        Profile profile = profile(question, detail.by(), 0, 1);
        Selection range = service(question);
        if (detail.operations() && question.query().trace() == null) {
            Hours.Plan plan = plan(range, Hours.Need.of(question, detail.by()));
            RequestRows rows = new RequestRows(plan.slices(), SERVICE);
            long requests = RequestStats.operations(
                    counts(plan, false).getOrDefault(range.service(), List.of()),
                    question.query().request());
            RecordedRequests recorded =
                    once(rows::recorded, "recorded", plan).getOrDefault(range.service(), RecordedRequests.UNKNOWN);
            profile = profile.with(profile.provenance()
                    .withOperations(recorded.during(profile.signal().type(), requests)));
        }
        return new Samples(profile, app(range));
    }

    private AppFrames app(Selection range) {
        if (range.service().isEmpty()) {
            return AppFrames.DEFAULT;
        }
        Hours.Plan plan = plan(range.withoutLabels(), Hours.Need.SUMS);
        return once(new JvmRows(plan.slices())::app, "app", plan);
    }

    /** The samples, each at the start of its step. */
    public Profile timeline(Question question, long originMs, long stepMs) {
        return profile(question, Set.of(Dimension.TIME), originMs, stepMs);
    }

    public Profile threadTimeline(Question question, long originMs, long stepMs) {
        return profile(question, Set.of(Dimension.TIME, Dimension.THREAD), originMs, stepMs);
    }

    /** By step, how many of the question's requests took about each number of nanoseconds. */
    public Map<Integer, SortedMap<Long, Long>> latencies(Question question, long originMs, long stepMs) {
        return new RequestRows(
                        plan(service(question), Hours.Need.of(question, originMs, stepMs))
                                .slices(),
                        SERVICE)
                .latencies(question.query().request(), originMs, stepMs);
    }

    /** The steps of a {@link #timeline} in which a type was being recorded. */
    public BitSet recordedSteps(Question question, String type, long originMs, long stepMs) {
        List<Slice> slices = plan(service(question), Hours.Need.of(question, originMs, stepMs))
                .slices();
        BitSet steps = new ProfileRows(slices).recordedSteps(type, originMs, stepMs);
        // Labels that no JVM has can only be requests'.
        return steps.isEmpty()
                ? new ProfileRows(slices.stream().map(Slice::withoutLabels).toList())
                        .recordedSteps(type, originMs, stepMs)
                : steps;
    }

    private Profile profile(Question question, Set<Dimension> by, long originMs, long stepMs) {
        Query query = question.query();
        Selection range = service(question);
        Hours.Need need = by.equals(Set.of(Dimension.TIME))
                ? Hours.Need.of(question, originMs, stepMs)
                : Hours.Need.of(question, by);
        Hours.Plan plan = plan(range, need);
        List<Note> notes = new ArrayList<>(rangeNotes(range));
        notes.addAll(plan.notes());
        Collection<Tally> present = tallies(range.withoutLabels());
        List<Series> series = SeriesChoice.of(present, query, notes).stream()
                .map(Tally::series)
                .toList();
        if (series.isEmpty()) {
            return SeriesChoice.empty(question, present).withNotes(notes);
        }
        Set<Dimension> all = new HashSet<>(by);
        if (query.thread() != null) {
            all.add(Dimension.THREAD);
        }
        if (query.focus() != null || query.ignore() != null || query.hide() != null) {
            all.add(Dimension.STACK);
        }
        if (series.get(0).signal().isLevel()) {
            LevelRows levels = new LevelRows(Slice.raw(stores.raw(), raw(range)), series);
            Profile level = by.contains(Dimension.TIME)
                    ? levels.timeline(query, all, originMs, stepMs)
                    : levels.latest(query, all, jvms(range));
            return Filters.apply(
                    level.withNotes(notes).withNotes(plan(range, Hours.Need.RAW).notes()), query.patternsOnly());
        }
        Profile profile = new ProfileRows(plan.slices()).samples(series, query, all, originMs, stepMs);
        if (profile.size() == 0
                && (query.request() != null
                        || query.trace() != null
                        || !query.labels().isEmpty())) {
            notes.add(new Note("no-match", "No sample has the request, trace or label that was asked for."));
        }
        Provenance source = tallies(plan).getOrDefault(range.service(), Map.of()).values().stream()
                .filter(tally -> series.contains(tally.series()))
                .map(Tally::provenance)
                .reduce(Provenance.UNKNOWN, Provenance::plus)
                .withNotes(storedNotes(plan, range, profile.signal().type()))
                .withNotes(notes);
        return Filters.apply(profile.with(source), query.patternsOnly());
    }

    @Override
    public List<Samples> runs(Question question) {
        List<Samples> runs = new ArrayList<>();
        for (Jvm.Status status : statuses(service(question))) {
            Map<String, String> labels = new HashMap<>(question.query().labels());
            labels.put("instance", status.jvm().instance());
            Samples run = samples(question.with(question.query().withLabels(labels)), Detail.STACKS.withOperations());
            if (run.profile().size() > 0) {
                runs.add(run);
            }
        }
        if (runs.isEmpty()) {
            throw new BadInputException("no agent of " + question.service() + " sent samples that match");
        }
        return runs;
    }

    @Override
    public List<JvmRun> jvmRuns(Question question) {
        Selection range = service(question);
        Map<String, Long> started = new HashMap<>();
        statuses(range)
                .forEach(status ->
                        started.put(status.jvm().instance(), status.agent().startedMs()));
        return jvms(range).stream()
                .map(jvm -> jvm.run(started.getOrDefault(jvm.instance(), 0L), range))
                .toList();
    }

    @Override
    public @Nullable String absence(Question question) {
        List<String> names = ranges.spans().stream().map(ServiceSpan::service).toList();
        if (names.contains(question.require(SERVICE))) {
            return null;
        }
        return "the server has no service named " + question.service()
                + (names.isEmpty()
                        ? ""
                        : "; it has " + String.join(", ", names.subList(0, Math.min(10, names.size())))
                                + (names.size() > 10 ? " and more" : ""));
    }

    @Override
    public List<RequestStats> endpoints(Question question) {
        return counts(countPlan(service(question)), true).getOrDefault(question.service(), List.of());
    }

    @Override
    public @Nullable Counted counted(Question question) {
        Selection range = service(question);
        return Counted.of(
                requests(range).getOrDefault(range.service(), List.of()),
                question.query(),
                () -> jvms(range).isEmpty()
                        ? HookReport.without(HookReport.Source.NO_DATA)
                        : statuses(range).stream()
                                .map(status -> status.agent().hooks())
                                .reduce(HookReport.FOREIGN, HookReport::plus));
    }

    @Override
    public List<List<Usage>> readings(Question question) {
        Selection range = service(question);
        return once(
                () -> List.copyOf(new ReadingRows(plan(range, Hours.Need.CHART).slices(), readingMs(question))
                        .withLoopBlocks(Slice.raw(stores.raw(), raw(range)))
                        .byInstance()
                        .values()),
                "readings",
                range);
    }

    /** How long the {@link #readings} are, at the least. */
    public long readingMs(Question question) {
        Selection fitted = ranges.fitted(question);
        int each =
                Math.max(4, MAX_READINGS / Math.max(1, jvms(service(question)).size()));
        return Math.max(1, (fitted.toMs() - fitted.fromMs()) / each);
    }

    /** Whether a chart of this range is drawn from rollups. */
    public boolean isHourly(Question question) {
        return plan(service(question), Hours.Need.CHART).isHourly();
    }

    @Override
    public Found<SlowRequest> slowRequests(Question question, boolean tail) {
        return slow(question, rows -> rows.find(tail, false).requests());
    }

    @Override
    public Found<SlowSummary> slowSummaries(Question question, boolean tail) {
        return slow(
                question,
                rows -> rows.find(tail, SlowOrder.parse(question.get("sort")).isLongestFirst())
                        .summaries());
    }

    private <T> Found<T> slow(Question question, Function<SlowRows, Found<T>> read) {
        Selection range = question.query().trace() == null ? ranges.of(question) : ranges.anyTime(question);
        Found<T> found = read.apply(new SlowRows(stores.raw(), raw(range), question.query(), app(ranges.of(question))));
        // A search at any time is of what is kept, so nothing is missing from it.
        return range.equals(ranges.of(question))
                ? new Found<>(
                        found.items(),
                        Stream.concat(found.notes().stream(), plan(range, Hours.Need.RAW).notes().stream())
                                .toList())
                : found;
    }

    @Override
    public SlowRequest slowRequest(Question question, String id) {
        return new SlowRows(stores.raw(), raw(ranges.anyTime(question)), Query.ALL, app(ranges.of(question)))
                .find(id).requests().items().stream()
                        .findFirst()
                        .orElseThrow(() -> new NotFoundException("no slow request has the id " + id
                                + "; it may not have arrived yet, or be past the retention"));
    }

    @Override
    public List<Note> notes(Question question) {
        Selection range = ranges.of(question);
        Hours.Plan plan = countPlan(range);
        return Stream.of(rangeNotes(range), plan.notes(), storedNotes(plan, range, TableRows.ALL_TYPES))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public boolean isFiles() {
        return false;
    }

    /** Without a service, every service's. So too below. */
    public Collection<Jvm> jvms(Selection range) {
        return jvmsByName(range).values();
    }

    public List<Jvm.Status> statuses(Selection range) {
        return new JvmRows(plan(range, Hours.Need.SUMS).slices()).statuses(jvmsByName(range));
    }

    /** By service, without latencies and calls. */
    public Map<String, List<RequestStats>> requests(Selection range) {
        return counts(countPlan(range), false);
    }

    public Map<String, Map<Series, Tally>> talliesByService(Selection range) {
        return tallies(plan(range, Hours.Need.SUMS));
    }

    private Map<List<String>, Jvm> jvmsByName(Selection range) {
        Hours.Plan plan = plan(range, Hours.Need.SUMS);
        return once(new JvmRows(plan.slices())::jvms, "jvms", plan);
    }

    private Collection<Tally> tallies(Selection range) {
        return talliesByService(range).getOrDefault(range.service(), Map.of()).values();
    }

    private Map<String, Map<Series, Tally>> tallies(Hours.Plan plan) {
        return once(() -> new ProfileRows(plan.slices()).tallies(SERVICE), "tallies", plan);
    }

    private Map<String, List<RequestStats>> counts(Hours.Plan plan, boolean detailed) {
        boolean full = detailed || known.containsKey(List.of("counts", plan, true));
        return once(() -> new RequestRows(plan.slices(), SERVICE).endpoints(full), "counts", plan, full);
    }

    private List<Note> storedNotes(Hours.Plan plan, Selection range, String type) {
        return range.service().isEmpty()
                ? List.of()
                : once(() -> new ProfileRows(plan.slices()).notes(SERVICE), "notes", plan)
                        .getOrDefault(List.of(range.service(), type), List.of());
    }

    private List<Note> rangeNotes(Selection range) {
        return once(() -> ranges.notes(range), "range", range);
    }

    private Selection service(Question question) {
        question.require(SERVICE);
        return ranges.of(question);
    }

    private Selection raw(Selection range) {
        return range.during(Math.max(range.fromMs(), stores.retention().cutoffMs()), range.toMs());
    }

    private Hours.Plan countPlan(Selection range) {
        return plan(range, Hours.namesJvm(range.labels()) ? Hours.Need.RAW : Hours.Need.SUMS);
    }

    private Hours.Plan plan(Selection range, Hours.Need need) {
        Hours hours = once(() -> new Hours(stores, range), "hours", range.withoutLabels());
        return once(() -> hours.plan(range, need), "plan", range, need);
    }

    @SuppressWarnings("unchecked")
    private <T> T once(Supplier<T> read, Object... key) {
        Object value = known.get(List.of(key));
        if (value == null) {
            value = read.get();
            known.put(List.of(key), value);
        }
        return (T) value;
    }
}
