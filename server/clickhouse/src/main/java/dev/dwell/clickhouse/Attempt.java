package dev.dwell.clickhouse;

import com.carrotsearch.hppc.LongHashSet;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import dev.dwell.server.store.DecodedBatch;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Hashes;
import dev.dwell.server.store.StoredPart;
import dev.dwell.server.store.Tally;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** The rows of one attempt to store some batches. */
final class Attempt {
    private final Map<ClickHouseTable, RowBuffer> rows = new EnumMap<>(ClickHouseTable.class);
    private final LongHashSet alreadyWritten;
    private final LongHashSet entries = new LongHashSet();
    private final long nowMs;

    /** @param alreadyWritten the dictionary entries that need not be written again */
    Attempt(LongHashSet alreadyWritten, long nowMs) {
        this.alreadyWritten = alreadyWritten;
        this.nowMs = nowMs;
    }

    /** In the order of {@link ClickHouseTable}, which puts the batches last. */
    void insert(Servers servers) throws IOException {
        for (ClickHouseTable table : ClickHouseTable.values()) {
            servers.insert(table, of(table).bytes());
        }
        alreadyWritten.addAll(entries);
    }

    /** @param write a number that no other batch or attempt has */
    void add(DecodedBatch batch, long write) throws IOException {
        IdentityHashMap<Stacks, StackHashes> hashes = new IdentityHashMap<>();
        for (DecodedBatch.Samples samples : batch.profiles()) {
            addSamples(samples, hashes.computeIfAbsent(samples.profile().stacks(), StackHashes::of), write);
            Tally tally = samples.tally();
            RowBuffer row = of(ClickHouseTable.TALLIES)
                    .string(batch.service())
                    .int64(write)
                    .string(tally.series().key());
            row.string(tally.provenanceKey())
                    .string(batch.labels())
                    .int64(batch.startMs())
                    .int64(batch.endMs());
            for (long amount : tally.amounts()) {
                row.int64(amount);
            }
        }
        for (DecodedBatch.SlowEntry slow : batch.slowEntries()) {
            RowBuffer row = of(ClickHouseTable.SLOW_REQUESTS)
                    .string(batch.service())
                    .string(batch.id().instance())
                    .string(slow.id());
            row.string(slow.name())
                    .string(slow.trace())
                    .string(slow.labels())
                    .int64(slow.startMs())
                    .int64(slow.endMs());
        }
        RowBuffer row = of(ClickHouseTable.BATCHES)
                .string(batch.service())
                .string(batch.id().instance())
                .int64(batch.id().sequence());
        row.int64(write).string(batch.labels()).int64(batch.startMs()).int64(batch.endMs());
        row.int64(batch.requestCount()).int64(batch.slowCount()).int64(batch.slowFromMs());
        for (StoredPart part : StoredPart.values()) {
            row.string(part.extract(batch.source()));
        }
    }

    private void addSamples(DecodedBatch.Samples samples, StackHashes hashes, long write) throws IOException {
        Profile profile = samples.profile();
        String service = samples.tally().service();
        long serviceHash = Hashes.of(service);
        RowBuffer scratch = new RowBuffer()
                .string(service)
                .string(samples.tally().series().key())
                .int64(write);
        int headEnd = scratch.size();
        int[] contextEnds = new int[profile.contexts().size()];
        Map<Map<String, String>, String> labels = new HashMap<>();
        for (int id = 0; id < contextEnds.length; id++) {
            Context context = profile.contexts().get(id);
            scratch.string(context.thread())
                    .string(context.state())
                    .string(context.objectClass())
                    .string(context.request());
            contextEnds[id] = scratch.string(labels.computeIfAbsent(context.labels(), Fields::ofLabels))
                    .int64(Hashes.of(context.trace()))
                    .size();
        }
        byte[] encoded = scratch.bytes().toByteArray();
        RowBuffer out = of(ClickHouseTable.SAMPLES);
        for (int row = 0; row < profile.size(); row++) {
            long stack = hashes.nodes()[profile.stack(row)];
            if (isNew(Hashes.of(serviceHash, stack))) {
                addStack(service, profile.stacks(), profile.stack(row), hashes);
            }
            int context = profile.contextId(row);
            out.encoded(encoded, 0, headEnd)
                    .int64(samples.timesMs()[row])
                    .int64(stack)
                    .int64(profile.weight(row))
                    .int64(profile.count(row));
            out.encoded(encoded, context == 0 ? headEnd : contextEnds[context - 1], contextEnds[context]);
        }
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
