package dev.dwell.core.report;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import java.util.List;

/**
 * The shape in which to draw a flame graph.
 *
 * @param inverted leaves at the root
 * @param fold show each run of library and JDK frames as its first frame alone
 * @param root the names on the way to the only node to show in full; empty for the whole
 */
public record FlameView(boolean inverted, boolean fold, List<String> root) {
    public static final FlameView PLAIN = new FlameView(false, false, List.of());

    /** The profile with one node for each box of this view's whole graph. */
    public Profile shape(Profile profile, AppFrames app) {
        Profile shaped = profile.withoutLines();
        shaped = fold ? folded(shaped, app) : shaped;
        return inverted ? inverted(shaped) : shaped;
    }

    private static Profile folded(Profile profile, AppFrames app) {
        Stacks stacks = profile.stacks();
        int[] shown = stacks.nearest(
                frame -> app.origin(frame) == AppFrames.Origin.APP || frame.kind() == Frame.Kind.SYNTHETIC);
        Stacks.Builder tree = new Stacks.Builder();
        int[] nodes = new int[stacks.size()];
        for (int node = 1; node < nodes.length; node++) {
            int parent = stacks.parent(node);
            boolean keep = shown[node] == node || shown[parent] == parent;
            nodes[node] = keep ? tree.child(nodes[parent], stacks.frame(node)) : nodes[parent];
        }
        return profile.restack(tree, row -> nodes[profile.stack(row)]);
    }

    private static Profile inverted(Profile profile) {
        Stacks stacks = profile.stacks();
        Stacks.Builder tree = new Stacks.Builder();
        int[] frameIds = stacks.frames().stream().mapToInt(tree::frameId).toArray();
        int[] nodes = new int[stacks.size()];
        return profile.restack(tree, row -> {
            int leaf = profile.stack(row);
            if (nodes[leaf] == Stacks.ROOT) {
                for (int at = leaf; at != Stacks.ROOT; at = stacks.parent(at)) {
                    nodes[leaf] = tree.child(nodes[leaf], frameIds[stacks.frameId(at)]);
                }
            }
            return nodes[leaf];
        });
    }
}
