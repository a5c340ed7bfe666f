package dev.dwell.core.report;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.profile.Trust;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The nodes of a tree that a flame graph shows, in pre-order with siblings by name. */
public final class FlameLayout {
    private final Stacks stacks;
    private final int[] nodes;
    private final int[] depths;
    private final int pruned;
    private final boolean inverted;

    /** Keeps the {@code limit} heaviest nodes at and under the node that the view's root names, and the way to it. */
    public FlameLayout(Stacks stacks, long[] totals, FlameView view, int limit) {
        this.stacks = stacks;
        inverted = view.inverted();
        List<String> root = view.root();
        int top = find(stacks, totals, root);
        boolean[] under = new boolean[stacks.size()];
        under[top] = true;
        long[] weights = new long[stacks.size() - top];
        int count = 0;
        for (int node = top + 1; node < stacks.size(); node++) {
            under[node] = totals[node] > 0 && under[stacks.parent(node)];
            if (under[node]) {
                weights[count++] = totals[node];
            }
        }
        int room = Math.min(count, limit - 1);
        pruned = count - room;
        long least = 0;
        int ties = 0;
        if (pruned > 0) {
            Arrays.sort(weights, 0, count);
            least = room == 0 ? Long.MAX_VALUE : weights[pruned];
            while (pruned + ties < count && weights[pruned + ties] == least) {
                ties++;
            }
        }
        // A parent weighs at least as much as its child and has a lower number, so no kept node loses its parent.
        Map<Integer, List<Integer>> children = new HashMap<>();
        for (int node = top + 1; node < stacks.size(); node++) {
            if (under[node] && (totals[node] > least || (totals[node] == least && ties-- > 0))) {
                children.computeIfAbsent(stacks.parent(node), parent -> new ArrayList<>(2))
                        .add(node);
            }
        }
        nodes = new int[root.size() + room + 1];
        depths = new int[nodes.length];
        for (int depth = root.size(), node = top; depth > 0; depth--, node = stacks.parent(node)) {
            nodes[depth] = node;
            depths[depth] = depth;
        }
        Comparator<Integer> byName =
                Comparator.comparing(node -> stacks.frame(node).name());
        Deque<int[]> pending = new ArrayDeque<>(List.of(new int[] {top, root.size()}));
        for (int at = root.size(); !pending.isEmpty(); at++) {
            int[] next = pending.pop();
            nodes[at] = next[0];
            depths[at] = next[1];
            List<Integer> below = children.get(next[0]);
            if (below != null) {
                below.sort(byName.reversed());
                below.forEach(child -> pending.push(new int[] {child, next[1] + 1}));
            }
        }
    }

    private static int find(Stacks stacks, long[] totals, List<String> path) {
        int found = Stacks.ROOT;
        int node = 1;
        for (String name : path) {
            while (node < stacks.size()
                    && (stacks.parent(node) != found
                            || totals[node] == 0
                            || !stacks.frame(node).name().equals(name))) {
                node++;
            }
            if (node == stacks.size()) {
                throw new BadInputException("the graph has no frame '" + name + "' on the path to the given root");
            }
            found = node++;
        }
        return found;
    }

    /** The graph, with each node's numbers taken from the given functions. */
    public Flame toFlame(
            Profile profile,
            AppFrames app,
            IntFunction<Number> weight,
            IntFunction<Number> ending,
            @Nullable IntFunction<Number> before,
            @Nullable String per,
            List<Note> notes) {
        List<String> names = new ArrayList<>(List.of("all"));
        List<AppFrames.Origin> kinds = new ArrayList<>(List.of(AppFrames.Origin.SYNTHETIC));
        int[] nameOfFrame = new int[stacks.frames().size()];
        int[] name = new int[nodes.length];
        for (int at = 0; at < nodes.length; at++) {
            if (nodes[at] != Stacks.ROOT) {
                int id = stacks.frameId(nodes[at]);
                if (nameOfFrame[id] == 0) {
                    nameOfFrame[id] = names.size();
                    names.add(stacks.frame(nodes[at]).name());
                    kinds.add(app.origin(stacks.frame(nodes[at])));
                }
                name[at] = nameOfFrame[id];
            }
        }
        Signal signal = profile.signal();
        return new Flame(
                signal.type(),
                signal.unit(),
                signal.event(),
                weight.apply(Stacks.ROOT),
                profile.totalCount(),
                names,
                kinds,
                depths,
                name,
                column(weight),
                column(node -> !inverted
                        ? ending.apply(node)
                        : node != Stacks.ROOT && stacks.parent(node) == Stacks.ROOT
                                ? weight.apply(node)
                                : Long.valueOf(0)),
                inverted ? column(ending) : null,
                before == null ? null : column(before),
                per,
                pruned,
                Trust.of(profile),
                notes);
    }

    private List<Number> column(IntFunction<Number> value) {
        return Arrays.stream(nodes).mapToObj(value).toList();
    }
}
