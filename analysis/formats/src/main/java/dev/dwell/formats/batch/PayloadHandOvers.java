package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.HandOverStacks;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.slow.CallPath;
import dev.dwell.formats.ReadOptions;
import dev.dwell.protocol.v1.HandOver;
import dev.dwell.protocol.v1.Payload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts a payload's samples of handed-over work under the stacks that handed it over, in the form of {@link HandOverStacks}. */
final class PayloadHandOvers {
    /** Carries a sample's hand-over through the JFR reader. It is removed here. */
    private static final String LABEL = "\0hand-over";

    /** Of a longer chain, the first hops and the last are kept. */
    private static final int MAX_HOPS = 32;

    private static final int MAX_DEPTH = 2048;

    /** Bounds the work that a payload can ask for. */
    private static final long MAX_FRAMES = 1 << 26;

    private final List<HandOver> hops;
    private final List<@Nullable CallPath> paths;
    private final ReadOptions.Lines lines;

    /** By hop, counted from 1: the hop that is shown before it. */
    private final int[] parents;

    private long frames;

    PayloadHandOvers(Payload payload, ReadOptions.Lines lines) {
        this.lines = lines;
        hops = payload.getHandOversList();
        paths = SlowFragments.paths(payload.getStacks());
        parents = new int[hops.size() + 1];
        int[] lengths = new int[parents.length];
        for (int hop = 1; hop < parents.length; hop++) {
            int parent = hops.get(hop - 1).getParent();
            int stack = hops.get(hop - 1).getStack();
            if (parent < 0 || parent >= hop || stack < 0 || stack >= paths.size()) {
                throw new BadInputException("its hand-overs are malformed");
            }
            parents[hop] = lengths[parent] < MAX_HOPS ? parent : parents[parent];
            lengths[hop] = lengths[parents[hop]] + 1;
        }
    }

    static Context mark(Context context, int hop) {
        Map<String, String> labels = new HashMap<>(context.labels());
        labels.put(LABEL, Integer.toString(hop));
        return context.withRequest(context.request(), context.trace(), labels);
    }

    private static Context unmarked(Context context) {
        Map<String, String> labels = new HashMap<>(context.labels());
        return labels.remove(LABEL) == null ? context : context.withRequest(context.request(), context.trace(), labels);
    }

    private int hopOf(Context context) {
        String text = context.labels().getOrDefault(LABEL, "0");
        return text.matches("\\d{1,9}") && Integer.parseInt(text) < parents.length ? Integer.parseInt(text) : 0;
    }

    Profile stack(Profile profile) {
        int[] hopByContext = profile.contexts().stream().mapToInt(this::hopOf).toArray();
        Stacks.Builder tree = new Stacks.Builder();
        IntUnaryOperator plain = tree.copier(profile.stacks());
        int[] nodeByHop = new int[parents.length];
        Map<List<Integer>, Integer> stacked = new HashMap<>();
        return profile.restack(tree, row -> {
                    int hop = hopByContext[profile.contextId(row)];
                    if (hop == 0) {
                        return plain.applyAsInt(profile.stack(row));
                    }
                    return stacked.computeIfAbsent(
                            List.of(nodeOf(hop, nodeByHop, tree), profile.stack(row)),
                            pair -> descend(pair.get(0), profile.stacks().leafFirst(pair.get(1)), tree));
                })
                .mapContexts(PayloadHandOvers::unmarked);
    }

    /** Recurses at most {@link #MAX_HOPS} deep. */
    private int nodeOf(int hop, int[] known, Stacks.Builder tree) {
        if (hop != 0 && known[hop] == Stacks.ROOT) {
            int handing = descend(nodeOf(parents[hop], known, tree), handingStack(hop), tree);
            known[hop] = tree.child(handing, HandOverStacks.HOP);
        }
        return known[hop];
    }

    private List<Frame> handingStack(int hop) {
        List<Frame> leafFirst = new ArrayList<>();
        CallPath at = paths.get(hops.get(hop - 1).getStack());
        for (; at != null && leafFirst.size() < MAX_DEPTH; at = at.caller()) {
            Frame frame = at.site().frame();
            leafFirst.add(new Frame(frame.name(), lines.of(frame.line(), false), frame.kind()));
        }
        if (at != null || leafFirst.isEmpty()) {
            leafFirst.add(at != null ? Frame.TRUNCATED : HandOverStacks.NOT_TAKEN);
        }
        return leafFirst;
    }

    private int descend(int node, List<Frame> leafFirst, Stacks.Builder tree) {
        frames += leafFirst.size();
        if (frames > MAX_FRAMES) {
            throw new BadInputException("its stacked samples have more than " + Units.count(MAX_FRAMES) + " frames");
        }
        int at = node;
        for (int index = leafFirst.size() - 1; index >= 0; index--) {
            at = tree.child(at, leafFirst.get(index));
        }
        return at;
    }
}
