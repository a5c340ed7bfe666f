package dev.dwell.clickhouse;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Stacks;
import dev.dwell.server.store.SampleSums;
import java.util.Arrays;
import java.util.function.Consumer;

/** The stacks of one service that queries have met, by hash. What a hash names never changes, so nothing goes stale. */
final class StackCache {
    /** As many hashes as fit in one parameter of a request. */
    private static final int HASHES_PER_QUERY = 5000;

    private final Servers servers;
    private final ClickHouseSettings settings;
    private final String service;
    private final Stacks.Builder tree = new Stacks.Builder();
    private final LongIntHashMap nodes = new LongIntHashMap();
    private final LongIntHashMap frames = new LongIntHashMap();

    /** For each hash that was asked for, its node in these stacks. */
    record Resolved(Stacks stacks, int[] nodes) {}

    StackCache(Servers servers, ClickHouseSettings settings, String service) {
        this.servers = servers;
        this.settings = settings;
        this.service = service;
    }

    /** About how much heap it takes. */
    synchronized long bytes() {
        return tree.build().size() * 14L + nodes.size() * 24L + frames.size() * 200L;
    }

    /** @param sameHashes appends a subquery that gives these hashes, for when they are too many to send */
    synchronized Resolved resolve(long[] hashes, Consumer<Select> sameHashes) {
        long[] missing = absent(hashes, nodes);
        if (missing.length > 0) {
            Select select = new Select(
                    "SELECT hash, frames FROM " + ClickHouseTable.STACKS.name(settings)
                            + " WHERE service = ? AND hash GLOBAL IN",
                    service);
            if (missing.length <= HASHES_PER_QUERY) {
                select.add("?", missing);
            } else {
                sameHashes.accept(select);
            }
            fetch(select);
        }
        int[] found = new int[hashes.length];
        int unknown = tree.child(Stacks.ROOT, Frame.UNKNOWN);
        Arrays.setAll(found, index -> nodes.getOrDefault(hashes[index], unknown));
        return new Resolved(tree.build(), found);
    }

    private void fetch(Select select) {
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
        for (int from = 0; from < hashes.length; from += HASHES_PER_QUERY) {
            long[] some = Arrays.copyOfRange(hashes, from, Math.min(hashes.length, from + HASHES_PER_QUERY));
            servers.query(
                    new Select(
                            "SELECT hash, name, line, kind FROM " + ClickHouseTable.FRAMES.name(settings)
                                    + " WHERE hash IN ?",
                            some),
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
