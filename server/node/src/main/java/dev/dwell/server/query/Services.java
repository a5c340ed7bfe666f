package dev.dwell.server.query;

import dev.dwell.core.Units;
import dev.dwell.core.deploy.Deploy;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Question;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.source.Series;
import dev.dwell.core.source.Tally;
import dev.dwell.server.source.Jvm;
import dev.dwell.server.source.SeriesChoice;
import dev.dwell.server.source.StoreSource;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.ServiceSpan;
import java.time.Instant;
import java.util.Collection;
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
            List<String> appPackages,
            List<Deploy> deploys) {}

    static Services of(StoreSource source, Question question) {
        Selection range = source.ranges().of(question);
        Map<String, Map<Series, Tally>> tallies = source.talliesByService(range);
        Map<String, List<Jvm>> jvms = source.jvms(range).stream().collect(Collectors.groupingBy(Jvm::service));
        Map<String, List<RequestStats>> requests = source.requests(range);
        return new Services(source.ranges().spans().stream()
                .filter(span -> range.service().isEmpty() || range.service().equals(span.service()))
                .map(span -> service(
                        span,
                        range,
                        tallies.getOrDefault(span.service(), Map.of()).values(),
                        jvms.getOrDefault(span.service(), List.of()),
                        Counted.of(requests.getOrDefault(span.service(), List.of()), null, HookReport.FOREIGN)))
                .toList());
    }

    private static Service service(
            ServiceSpan span, Selection range, Collection<Tally> tallies, List<Jvm> jvms, Counted counted) {
        Map<String, Set<String>> values = new TreeMap<>();
        jvms.forEach(jvm -> jvm.labels()
                .forEach((key, value) ->
                        values.computeIfAbsent(key, first -> new TreeSet<>()).add(value)));
        Map<String, List<String>> labels = new TreeMap<>();
        values.forEach((key, all) ->
                labels.put(key, all.stream().limit(MAX_VALUES_OF_A_LABEL).toList()));
        return new Service(
                span.service(),
                Instant.ofEpochMilli(span.fromMs()),
                Instant.ofEpochMilli(span.toMs()),
                SeriesChoice.types(tallies),
                jvms.size(),
                rate(tallies, Signal.CPU, Units.NANOSECONDS, 1),
                rate(tallies, Signal.ALLOC, Units.BYTES, 1e9),
                counted.all(),
                counted.slow(),
                labels,
                jvms.stream()
                        .map(Jvm::app)
                        .reduce(AppFrames.DEFAULT, AppFrames::plus)
                        .prefixes(),
                Jvm.deploys(jvms, range));
    }

    /** Weight for each {@code perNanos}, from the first profile's start to the last one's end. */
    private static @Nullable Double rate(Collection<Tally> tallies, String type, String unit, double perNanos) {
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
