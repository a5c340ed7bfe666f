package dev.dwell.duckdb;

import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.source.Interval;
import dev.dwell.core.source.Series;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Hashes;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBAppender;

/** Appends samples to the table of arrivals, a list for each column. */
final class ArrivalRows {
    /** A larger profile takes several rows, since the engine holds whole rows in memory. */
    private static final int SAMPLES_IN_A_ROW = 1 << 14;

    private static final int SAMPLES_IN_A_FLUSH = 1 << 17;
    private static final int TEXT_COLUMNS = 5;

    private final DuckDBAppender table;
    private int unflushed;

    ArrivalRows(DuckDBAppender table) {
        this.table = table;
    }

    static long seriesId(String service, Series series) {
        return Hashes.of(Hashes.of(service), Hashes.of(Fields.ofSeries(series)));
    }

    void add(Interval interval, Dictionary dictionary) throws SQLException {
        List<int[]> stacks = dictionary.intern(interval.samples());
        for (int index = 0; index < stacks.size(); index++) {
            Profile profile = interval.samples().get(index);
            add(seriesId(interval.service(), Series.of(profile)), profile, stacks.get(index), dictionary);
        }
    }

    private void add(long series, Profile profile, int[] stacks, Dictionary dictionary) throws SQLException {
        int[][] texts = textIds(profile.contexts(), dictionary);
        long[] traces = profile.contexts().stream()
                .mapToLong(context -> Hashes.of(context.trace()))
                .toArray();
        for (int from = 0; from < profile.size(); from += SAMPLES_IN_A_ROW) {
            int size = Math.min(SAMPLES_IN_A_ROW, profile.size() - from);
            long[] times = new long[size];
            long[] weights = new long[size];
            long[] counts = new long[size];
            int[][] textColumns = new int[TEXT_COLUMNS][size];
            long[] traceColumn = new long[size];
            for (int at = 0; at < size; at++) {
                int context = profile.contextId(from + at);
                times[at] = profile.time(from + at) / 1_000_000;
                weights[at] = profile.weight(from + at);
                counts[at] = profile.count(from + at);
                traceColumn[at] = traces[context];
                for (int column = 0; column < TEXT_COLUMNS; column++) {
                    textColumns[column][at] = texts[context][column];
                }
            }
            table.beginRow().append(series).append(times);
            table.append(Arrays.copyOfRange(stacks, from, from + size))
                    .append(weights)
                    .append(counts);
            for (int[] column : textColumns) {
                table.append(column);
            }
            table.append(traceColumn).endRow();
            unflushed += size;
            if (unflushed >= SAMPLES_IN_A_FLUSH) {
                table.flush();
                unflushed = 0;
            }
        }
    }

    private static int[][] textIds(List<Context> contexts, Dictionary dictionary) {
        IdentityHashMap<Map<String, String>, Integer> labelIds = new IdentityHashMap<>();
        return contexts.stream()
                .map(context -> new int[] {
                    dictionary.intern(context.thread()),
                    dictionary.intern(context.state()),
                    dictionary.intern(context.objectClass()),
                    dictionary.intern(context.request()),
                    labelIds.computeIfAbsent(context.labels(), labels -> dictionary.intern(Fields.ofLabels(labels)))
                })
                .toArray(int[][]::new);
    }
}
