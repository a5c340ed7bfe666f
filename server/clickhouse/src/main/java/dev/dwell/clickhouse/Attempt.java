package dev.dwell.clickhouse;

import com.carrotsearch.hppc.LongHashSet;
import com.clickhouse.data.ClickHouseFormat;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.source.Interval;
import dev.dwell.server.store.Hashes;
import dev.dwell.server.store.Table;
import dev.dwell.server.store.TableRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The rows of one attempt to store some batches. */
final class Attempt {
    private final Map<ClickHouseTable, RowBuffer> rows = new HashMap<>();
    private final SampleBlock samples = new SampleBlock();
    private final LongHashSet alreadyWritten;
    private final LongHashSet entries = new LongHashSet();
    private final long nowMs;

    /** @param alreadyWritten the dictionary entries that need not be written again */
    Attempt(LongHashSet alreadyWritten, long nowMs) {
        this.alreadyWritten = alreadyWritten;
        this.nowMs = nowMs;
    }

    /** In the order of {@link ClickHouseTable#ALL}, which puts the intervals last. */
    void insert(Servers servers) throws IOException {
        for (ClickHouseTable table : ClickHouseTable.ALL) {
            if (table.equals(ClickHouseTable.SAMPLES)) {
                servers.insert(table, ClickHouseFormat.Native, samples.bytes());
            } else {
                servers.insert(table, ClickHouseFormat.RowBinary, of(table).bytes());
            }
        }
        alreadyWritten.addAll(entries);
    }

    /** The numbers are those of {@link TableRows#of}. */
    void add(Interval interval, long write, long samplesWrite) throws IOException {
        IdentityHashMap<Stacks, StackHashes> hashes = new IdentityHashMap<>();
        for (Profile profile : interval.samples()) {
            addSamples(
                    interval.service(),
                    profile,
                    hashes.computeIfAbsent(profile.stacks(), StackHashes::of),
                    samplesWrite);
        }
        List<Map.Entry<Table, List<Object>>> typed = new ArrayList<>();
        TableRows.of(interval, write, samplesWrite, (table, row) -> typed.add(Map.entry(table, row)));
        for (var row : typed) {
            RowBuffer out = of(ClickHouseTable.of(row.getKey()));
            for (Object value : row.getValue()) {
                out.value(value);
            }
        }
    }

    private void addSamples(String service, Profile profile, StackHashes hashes, long write) throws IOException {
        long serviceHash = Hashes.of(service);
        for (int row = 0; row < profile.size(); row++) {
            if (isNew(Hashes.of(serviceHash, hashes.nodes()[profile.stack(row)]))) {
                addStack(service, profile.stacks(), profile.stack(row), hashes);
            }
        }
        samples.add(service, profile, hashes.nodes(), write);
    }

    private void addStack(String service, Stacks stacks, int leaf, StackHashes hashes) throws IOException {
        int depth = 0;
        for (int node = leaf; node != Stacks.ROOT; node = stacks.parent(node)) {
            depth++;
        }
        long[] frames = new long[depth];
        for (int node = leaf; node != Stacks.ROOT; node = stacks.parent(node)) {
            long hash = hashes.frames()[stacks.frameId(node)];
            frames[--depth] = hash;
            if (isNew(hash)) {
                Frame frame = stacks.frame(node);
                of(ClickHouseTable.FRAMES)
                        .int64(hash)
                        .string(frame.name())
                        .int32(frame.line())
                        .string(frame.kind().name())
                        .int64(nowMs);
            }
        }
        of(ClickHouseTable.STACKS)
                .string(service)
                .int64(hashes.nodes()[leaf])
                .int64s(frames)
                .int64(nowMs);
    }

    private boolean isNew(long entry) {
        return !alreadyWritten.contains(entry) && entries.add(entry);
    }

    private RowBuffer of(ClickHouseTable table) {
        return rows.computeIfAbsent(table, first -> new RowBuffer());
    }

    /** The hash of each frame of a tree, and of the stack that ends at each node. */
    private record StackHashes(long[] frames, long[] nodes) {
        static StackHashes of(Stacks stacks) {
            long[] frames = stacks.frames().stream()
                    .mapToLong(frame -> Hashes.of(
                            Hashes.of(Hashes.of(frame.name()), frame.line()),
                            frame.kind().ordinal()))
                    .toArray();
            long[] nodes = new long[stacks.size()];
            for (int node = 1; node < nodes.length; node++) {
                nodes[node] = Hashes.of(nodes[stacks.parent(node)], frames[stacks.frameId(node)]);
            }
            return new StackHashes(frames, nodes);
        }
    }
}
