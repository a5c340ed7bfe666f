package dev.dwell.server.query;

import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.request.Counted;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.store.InstanceActivity;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Series;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.Tally;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every service that has data within the retention. */
record Services(List<Service> services) {
    private static final int MAX_VALUES_OF_A_LABEL = 100;

    /**
     * One service. {@code from} and {@code to} bound all of its data; the rest is about the question's range.
     *
     * @param cpuCores CPU time a second, over all instances; null if none was recorded
     * @param labels the values of its instances' labels
     * @param appPackages the application's packages, as its agents give them
     */
    record Service(
            String name,
            Instant from,
            Instant to,
            List<String> types,
            int instances,
            @Nullable Double cpuCores,
            @Nullable Double allocBytesPerSecond,
            long requests,
            long slowRequests,
            Map<String, List<String>> labels,
            List<String> appPackages) {}

    static Services of(Question question, Store store, Retention retention) {
        Selection selection = question.selection();
        Map<String, List<Tally>> tallies =
                store.tallies(selection).stream().collect(Collectors.groupingBy(Tally::service));
        List<InstanceActivity> active = store.instances(selection);
        Map<String, Long> instances =
                active.stream().collect(Collectors.groupingBy(InstanceActivity::service, Collectors.counting()));
        Map<String, Counted> requests = new RequestQueries(store).byService(selection, active);
        return new Services(store.services().stream()
                .filter(span -> span.toMs() >= retention.cutoffMs())
                .filter(span ->
                        selection.service().isEmpty() || selection.service().equals(span.service()))
                .map(span -> service(
                        span,
                        retention,
                        tallies.getOrDefault(span.service(), List.of()),
                        instances.getOrDefault(span.service(), 0L).intValue(),
                        requests.get(span.service())))
                .toList());
    }

    private static Service service(
            ServiceSpan span, Retention retention, List<Tally> tallies, int instances, @Nullable Counted counted) {
        Map<String, Set<String>> values = new TreeMap<>();
        tallies.forEach(tally -> tally.labels()
                .forEach((key, value) ->
                        values.computeIfAbsent(key, first -> new TreeSet<>()).add(value)));
        Map<String, List<String>> labels = new TreeMap<>();
        values.forEach((key, all) ->
                labels.put(key, all.stream().limit(MAX_VALUES_OF_A_LABEL).toList()));
        return new Service(
                span.service(),
                Instant.ofEpochMilli(Math.max(span.fromMs(), retention.cutoffMs())),
                Instant.ofEpochMilli(span.toMs()),
                ProfileQueries.types(tallies),
                instances,
                rate(tallies, Signal.CPU, Units.NANOSECONDS, 1),
                rate(tallies, Signal.ALLOC, Units.BYTES, 1e9),
                counted == null ? 0 : counted.all(),
                counted == null ? 0 : counted.slow(),
                labels,
                tallies.stream()
                        .map(Tally::app)
                        .reduce(AppFrames.DEFAULT, AppFrames::plus)
                        .prefixes());
    }

    /** Weight for each {@code perNanos}, from the first profile's start to the last one's end. */
    private static @Nullable Double rate(List<Tally> tallies, String type, String unit, double perNanos) {
        double weight = 0;
        Provenance period = Provenance.UNKNOWN;
        for (Tally tally : tallies) {
            Series series = tally.series();
            if (series.signal().type().equals(type) && series.signal().unit().equals(unit)) {
                weight += tally.weight() / Math.pow(10, series.scale());
                period = period.plus(tally.provenance());
            }
        }
        long nanos = period.endNanos() - period.startNanos();
        return nanos > 0 && period.durationNanos() > 0 ? weight * perNanos / nanos : null;
    }
}
