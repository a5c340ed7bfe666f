package dev.dwell.clickhouse;

import com.google.protobuf.ByteString;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.source.Series;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Hashes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * Samples as one block of ClickHouse's Native format. Row by row, a sample's texts would take several times the bytes of
 * its numbers, and the server would look each one up again.
 */
final class SampleBlock {
    private final List<Column> columns = new ArrayList<>();
    private final Texts services = column(new Texts("service"));
    private final Texts series = column(new Texts("series"));
    private final Numbers writes = column(new Numbers("write"));
    private final Numbers times = column(new Numbers("time_ms"));
    private final Numbers stacks = column(new Numbers("stack"));
    private final Numbers weights = column(new Numbers("weight"));
    private final Numbers events = column(new Numbers("events"));
    private final Texts threads = column(new Texts("thread"));
    private final Texts states = column(new Texts("state"));
    private final Texts classes = column(new Texts("class"));
    private final Texts requests = column(new Texts("request"));
    private final Texts labels = column(new Texts("labels"));
    private final Numbers traces = column(new Numbers("trace"));
    private int rows;

    private <T extends Column> T column(T added) {
        columns.add(added);
        return added;
    }

    /** @param stackHashes by the profile's nodes */
    void add(String service, Profile profile, long[] stackHashes, long write) {
        int size = profile.size();
        int serviceId = services.idOf(service);
        int seriesId = series.idOf(Fields.ofSeries(Series.of(profile)));
        services.add(size, row -> serviceId);
        series.add(size, row -> seriesId);
        writes.add(size, row -> write);
        times.add(size, row -> profile.time(row) / 1_000_000);
        stacks.add(size, row -> stackHashes[profile.stack(row)]);
        weights.add(size, profile::weight);
        events.add(size, profile::count);
        threads.add(profile, Context::thread);
        states.add(profile, Context::state);
        classes.add(profile, Context::objectClass);
        requests.add(profile, Context::request);
        IdentityHashMap<Map<String, String>, String> joined = new IdentityHashMap<>();
        labels.add(profile, context -> joined.computeIfAbsent(context.labels(), Fields::ofLabels));
        long[] traceHashes = profile.contexts().stream()
                .mapToLong(context -> Hashes.of(context.trace()))
                .toArray();
        traces.add(size, row -> traceHashes[profile.contextId(row)]);
        rows += size;
    }

    /** Empty if there is no sample. */
    ByteString bytes() throws IOException {
        RowBuffer out = new RowBuffer();
        if (rows > 0) {
            out.count(columns.size()).count(rows);
            for (Column column : columns) {
                column.writeTo(out, rows);
            }
        }
        return out.bytes();
    }

    private abstract static class Column {
        final String name;

        /** Each profile's values. */
        private final List<byte[]> parts = new ArrayList<>();

        Column(String name) {
            this.name = name;
        }

        ByteBuffer newPart(int bytes) {
            byte[] part = new byte[bytes];
            parts.add(part);
            return ByteBuffer.wrap(part).order(ByteOrder.LITTLE_ENDIAN);
        }

        abstract void writeHead(RowBuffer out, int rows) throws IOException;

        void writeTo(RowBuffer out, int rows) throws IOException {
            writeHead(out.string(name), rows);
            for (byte[] part : parts) {
                out.encoded(part);
            }
        }
    }

    private static final class Numbers extends Column {
        Numbers(String name) {
            super(name);
        }

        void add(int size, IntToLongFunction ofRow) {
            ByteBuffer part = newPart(size * Long.BYTES);
            for (int row = 0; row < size; row++) {
                part.putLong(ofRow.applyAsLong(row));
            }
        }

        @Override
        void writeHead(RowBuffer out, int rows) throws IOException {
            out.string("Int64");
        }
    }

    /** The distinct texts, and then each row's index into them. */
    private static final class Texts extends Column {
        private static final long VERSION = 1;

        /** Indexes have 32 bits; the block brings its own texts; no earlier ones apply. */
        private static final long LAYOUT = 2 | 1 << 9 | 1 << 10;

        private final Map<String, Integer> ids = new LinkedHashMap<>();

        Texts(String name) {
            super(name);
        }

        int idOf(String text) {
            return ids.computeIfAbsent(text, added -> ids.size());
        }

        void add(Profile profile, Function<Context, String> text) {
            int[] byContext =
                    profile.contexts().stream().map(text).mapToInt(this::idOf).toArray();
            add(profile.size(), row -> byContext[profile.contextId(row)]);
        }

        void add(int size, IntUnaryOperator idOfRow) {
            ByteBuffer part = newPart(size * Integer.BYTES);
            for (int row = 0; row < size; row++) {
                part.putInt(idOfRow.applyAsInt(row));
            }
        }

        @Override
        void writeHead(RowBuffer out, int rows) throws IOException {
            out.string("LowCardinality(String)").int64(VERSION).int64(LAYOUT).int64(ids.size());
            for (String text : ids.keySet()) {
                out.string(text);
            }
            out.int64(rows);
        }
    }
}
