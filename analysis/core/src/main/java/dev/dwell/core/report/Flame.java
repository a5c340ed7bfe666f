package dev.dwell.core.report;

import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A flame graph as columns, one entry a node, in pre-order. A node that weighs more than what ends in it and its
 * children together has pruned children, which a view rooted at it shows.
 *
 * @param kinds one for each of {@code names}
 * @param name an index into {@code names}
 * @param self in an inverted graph the leaves, which have all the self weight, are the first row
 * @param ending in an inverted graph, the weight of the stacks that go no further than each node
 * @param before in a differential graph, each node's weight in the earlier profile
 * @param per in a differential graph, what weights are divided by
 */
public record Flame(
        String type,
        String unit,
        String event,
        Number total,
        long samples,
        List<String> names,
        List<AppFrames.Origin> kinds,
        int[] depth,
        int[] name,
        List<Number> weight,
        List<Number> self,
        @Nullable List<Number> ending,
        @Nullable List<Number> before,
        @Nullable String per,
        int prunedNodes,
        Trust trust,
        List<Note> notes) {
    public static final int DEFAULT_LIMIT = 20_000;

    /** The most nodes in one graph, whatever the limit. */
    public static final int MAX_NODES = 1_000_000;

    public static Flame of(Profile profile, Query query, FlameView view) {
        Profile shaped = view.shape(profile, query.app());
        long[] self = shaped.selfWeights();
        long[] totals = shaped.stacks().totals(self);
        return new FlameLayout(shaped.stacks(), totals, view, limit(query))
                .toFlame(
                        profile,
                        query.app(),
                        node -> profile.amount(totals[node]),
                        node -> profile.amount(self[node]),
                        null,
                        null,
                        Trust.notesOn(profile));
    }

    public static int limit(Query query) {
        return Math.min(MAX_NODES, query.limitOr(DEFAULT_LIMIT));
    }
}
