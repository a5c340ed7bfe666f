package dev.dwell.clickhouse;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Stacks;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Sql;
import java.util.Arrays;
import java.util.function.Consumer;

/** The stacks of one service that queries have met, by hash. What a hash names never changes, so nothing goes stale. */
final class StackCache {

    private final Servers servers;
    private final String service;
    private final Stacks.Builder tree = new Stacks.Builder();
    private final LongIntHashMap nodes = new LongIntHashMap();
    private final LongIntHashMap frames = new LongIntHashMap();

    /** For each hash that was asked for, its node in these stacks. */
    record Resolved(Stacks stacks, int[] nodes) {}

    StackCache(Servers servers, String service) {
        this.servers = servers;
        this.service = service;
    }

    /** About how much heap it takes. */
    synchronized long bytes() {
        return tree.build().size() * 14L + nodes.size() * 24L + frames.size() * 200L;
    }

    /** @param sameHashes ends a subquery that gives these hashes, for when they are too many to send */
    synchronized Resolved resolve(long[] hashes, Consumer<Sql> sameHashes) {
        long[] missing = absent(hashes, nodes);
        if (missing.length > 0) {
            Sql select = new Sql("SELECT hash, frames FROM @stacks WHERE service = ?", service);
            if (missing.length <= Sql.MAX_LIST) {
                select.add("AND hash IN ?", (Object) missing);
            } else {
                sameHashes.accept(select.add("AND hash IN (SELECT stack"));
                select.add(")");
            }
            fetch(select);
        }
        int[] found = new int[hashes.length];
        int unknown = tree.child(Stacks.ROOT, Frame.UNKNOWN);
        Arrays.setAll(found, index -> nodes.getOrDefault(hashes[index], unknown));
        return new Resolved(tree.build(), found);
    }

    private void fetch(Sql select) {
        // Each stack as its hash, its depth and its frames.
        LongArrayList fetched = new LongArrayList();
        LongHashSet newFrames = new LongHashSet();
        servers.query(select, row -> {
            long hash = row.readFixed64();
            int depth = row.readRawVarint32();
            if (nodes.containsKey(hash)) {
                row.skipRawBytes(depth * Long.BYTES);
                return;
            }
            fetched.add(hash, depth);
            for (int level = 0; level < depth; level++) {
                long frame = row.readFixed64();
                fetched.add(frame);
                newFrames.add(frame);
            }
            SampleSums.checkRoom(fetched.size() / 5);
        });
        fetchFrames(absent(newFrames.toArray(), frames));
        int unknown = tree.frameId(Frame.UNKNOWN);
        for (int at = 0; at < fetched.size(); ) {
            long hash = fetched.get(at++);
            int node = Stacks.ROOT;
            for (long left = fetched.get(at++); left > 0; left--) {
                node = tree.child(node, frames.getOrDefault(fetched.get(at++), unknown));
            }
            nodes.put(hash, node);
        }
    }

    private void fetchFrames(long[] hashes) {
        for (long[] some : Sql.chunks(hashes)) {
            servers.query(
                    new Sql("SELECT hash, name, line, kind FROM @frames WHERE hash IN ?", (Object) some),
                    row -> frames.put(
                            row.readFixed64(),
                            tree.frameId(new Frame(
                                    row.readString(), row.readFixed32(), Frame.Kind.valueOf(row.readString())))));
        }
    }

    /** Sorted, so that each part of the list reads its own part of a table. */
    private static long[] absent(long[] hashes, LongIntHashMap known) {
        LongHashSet absent = new LongHashSet();
        Arrays.stream(hashes).filter(hash -> !known.containsKey(hash)).forEach(absent::add);
        return Arrays.stream(absent.toArray()).sorted().toArray();
    }
}
