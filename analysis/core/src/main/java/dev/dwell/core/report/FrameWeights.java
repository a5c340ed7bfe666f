package dev.dwell.core.report;

import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Self and total weight by frame name. A stack that holds a name several times counts once towards its total. */
public final class FrameWeights {
    /** Weights are in the profile's scale. */
    public record Entry(Frame frame, long self, long total, long selfSamples, long totalSamples) {
        public String name() {
            return frame.name();
        }
    }

    private FrameWeights() {}

    /** An entry for each name in any sample's stack, in no order. */
    public static List<Entry> of(Profile profile) {
        Stacks stacks = profile.stacks();
        Map<String, Integer> ids = new HashMap<>();
        List<Frame> named = new ArrayList<>();
        int[] nameOf = new int[stacks.frames().size()];
        for (int id = 0; id < nameOf.length; id++) {
            Frame frame = stacks.frames().get(id);
            Integer known = ids.putIfAbsent(frame.name(), named.size());
            nameOf[id] = known == null ? named.size() : known;
            if (known == null) {
                named.add(frame.withoutLine());
            }
        }
        boolean[] outermost = outermost(stacks, nameOf, named.size());
        long[][] weights = sums(stacks, profile.selfWeights(), nameOf, outermost, named.size());
        long[][] counts = sums(stacks, profile.selfCounts(), nameOf, outermost, named.size());
        List<Entry> entries = new ArrayList<>();
        for (int name = 0; name < named.size(); name++) {
            if (weights[1][name] > 0 || counts[1][name] > 0) {
                entries.add(new Entry(
                        named.get(name), weights[0][name], weights[1][name], counts[0][name], counts[1][name]));
            }
        }
        return entries;
    }

    /** Self sums, then total sums, by name. Turns {@code amounts} into totals by node as it goes. */
    private static long[][] sums(Stacks stacks, long[] amounts, int[] nameOf, boolean[] outermost, int names) {
        long[][] sums = new long[2][names];
        for (int node = 1; node < stacks.size(); node++) {
            sums[0][nameOf[stacks.frameId(node)]] += amounts[node];
        }
        for (int node = stacks.size() - 1; node > Stacks.ROOT; node--) {
            amounts[stacks.parent(node)] += amounts[node];
            if (outermost[node]) {
                sums[1][nameOf[stacks.frameId(node)]] += amounts[node];
            }
        }
        return sums;
    }

    /** Marks the nodes that have no caller of their own name. */
    private static boolean[] outermost(Stacks stacks, int[] nameOf, int names) {
        int[] firstChild = new int[stacks.size()];
        int[] nextSibling = new int[stacks.size()];
        for (int node = stacks.size() - 1; node > Stacks.ROOT; node--) {
            nextSibling[node] = firstChild[stacks.parent(node)];
            firstChild[stacks.parent(node)] = node;
        }
        boolean[] outermost = new boolean[stacks.size()];
        int[] open = new int[names];
        int node = firstChild[Stacks.ROOT];
        while (node != Stacks.ROOT) {
            outermost[node] = open[nameOf[stacks.frameId(node)]]++ == 0;
            int next = firstChild[node];
            for (; next == 0 && node != Stacks.ROOT; node = stacks.parent(node)) {
                open[nameOf[stacks.frameId(node)]]--;
                next = nextSibling[node];
            }
            node = next;
        }
        return outermost;
    }
}
