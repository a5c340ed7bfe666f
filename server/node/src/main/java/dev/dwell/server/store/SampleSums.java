package dev.dwell.server.store;

import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.source.Series;
import java.util.function.IntUnaryOperator;

/** Where a store puts the sums of one series. It holds a query to its share of the heap. */
public final class SampleSums {
    /** With the copies that an analysis makes, a row or a node takes about 60 bytes, and a query may have a quarter. */
    private static final long MAX_ITEMS = Runtime.getRuntime().maxMemory() / 4 / 60;

    private final Stacks.Builder tree;
    private final ProfileBuilder profile;
    private long rows;

    /** @param tree may be shared by the sums of several series */
    public SampleSums(Series series, Stacks.Builder tree, boolean timed) {
        this.tree = tree;
        profile = new ProfileBuilder(series.signal(), tree, timed);
        profile.scaleTo(series.scale());
    }

    /** Gives, for a node of the store's own stacks, the node to pass to {@link #add}. */
    public IntUnaryOperator copier(Stacks stored) {
        return tree.copier(stored);
    }

    public void add(int node, Context context, long weight, long count, long timeMs) {
        checkRoom(++rows + node);
        profile.add(node, profile.contextId(context), weight, count, timeMs * 1_000_000);
    }

    /** For whatever else holds an item for each row of an answer. */
    public static void checkRoom(long items) {
        if (items > MAX_ITEMS) {
            throw TooHeavyException.memory();
        }
    }

    public Profile build() {
        return profile.build();
    }
}
