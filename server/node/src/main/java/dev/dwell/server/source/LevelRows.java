package dev.dwell.server.source;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.Query;
import dev.dwell.core.source.Dimension;
import dev.dwell.core.source.Series;
import dev.dwell.core.source.Snapshot;
import dev.dwell.core.source.Tally;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** Reads a level, such as the live heap. Each of its profiles is of one moment, and only different JVMs' are ever added. */
final class LevelRows {
    private static final int MAX_JVMS = 100;
    private static final long MILLI = 1_000_000;

    private final Slice raw;
    private final List<Series> series;

    /** By instance, the moments of its profiles in epoch milliseconds. */
    private final Map<String, NavigableSet<Long>> moments = new HashMap<>();

    LevelRows(Slice raw, List<Series> series) {
        this.raw = raw;
        this.series = series;
        Sql sql = raw.from(new Sql("SELECT DISTINCT instance, end_nanos"), Table.PROFILES)
                .andEquals("type", series.get(0).signal().type())
                .andEquals("unit", series.get(0).signal().unit())
                .add("AND weight > 0");
        raw.query(sql, row -> {
            String instance = row.text();
            long moment = BatchDecoder.momentOfLevels(row.number());
            if (raw.range().nanos().contains(moment)) {
                moments.computeIfAbsent(instance, added -> new TreeSet<>()).add(moment / MILLI);
            }
        });
    }

    /** The sum of the JVMs' latest. */
    Profile latest(Query query, Set<Dimension> by, Collection<Jvm> jvms) {
        List<Snapshot<String>> all = new ArrayList<>();
        for (Jvm jvm : jvms) {
            NavigableSet<Long> own = moments.get(jvm.instance());
            if (own != null) {
                all.add(new Snapshot<>(jvm.instance(), own.last() * MILLI, jvm.startMs() * MILLI, jvm.endMs() * MILLI));
            }
        }
        List<Snapshot<String>> current = Snapshot.current(all);
        List<Profile> parts =
                new ArrayList<>(List.of(Profile.empty(series.get(0).signal())));
        current.stream()
                .sorted(Comparator.comparingLong(snapshot -> -snapshot.nanos()))
                .limit(MAX_JVMS)
                .forEach(snapshot -> parts.add(at(snapshot.content(), snapshot.nanos() / MILLI, query, by)));
        return Profile.merge(parts)
                .withNotes(
                        current.size() > MAX_JVMS
                                ? List.of(new Note(
                                        "some-instances", "Only the latest " + MAX_JVMS + " instances are added."))
                                : List.of());
    }

    private Profile at(String instance, long millis, Query query, Set<Dimension> by) {
        Selection range = raw.range();
        ProfileRows rows = new ProfileRows(List.of(Slice.raw(
                raw.store(), new Selection(range.service(), millis, millis + 1, Map.of("instance", instance)))));
        String type = series.get(0).signal().type();
        Provenance source = rows.tallies("instance").getOrDefault(instance, Map.of()).values().stream()
                .filter(tally -> series.contains(tally.series()))
                .map(Tally::provenance)
                .reduce(Provenance.UNKNOWN, Provenance::plus)
                .withNotes(rows.notes("instance").getOrDefault(List.of(instance, type), List.of()));
        return rows.samples(series, query, by, 0, 1).with(source);
    }

    /** Each JVM's last in each step, at its own moment. */
    Profile timeline(Query query, Set<Dimension> by, long originMs, long stepMs) {
        Set<Long> last = new HashSet<>();
        for (NavigableSet<Long> own : moments.values()) {
            for (long moment : own) {
                Long next = own.higher(moment);
                if (next == null || (next - originMs) / stepMs > (moment - originMs) / stepMs) {
                    last.add(moment * MILLI);
                }
            }
        }
        Profile all = new ProfileRows(List.of(raw)).samples(series, query, by, originMs, 1);
        return all.where(row -> last.contains(all.time(row)));
    }
}
