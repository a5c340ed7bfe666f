package dev.dwell.core.profile;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Copies stacks from one tree to another, each node and each frame at most once. */
final class StackCopier implements IntUnaryOperator {
    private static final int DROPPED = -1;

    private final Stacks from;
    private final Stacks.Builder to;
    private final Function<Frame, @Nullable Frame> change;
    // Both hold the new number plus one, so that 0 means "not yet copied".
    private final int[] nodes;
    private final int[] frames;
    private int[] pending = new int[64];

    StackCopier(Stacks from, Stacks.Builder to, Function<Frame, @Nullable Frame> change) {
        this.from = from;
        this.to = to;
        this.change = change;
        nodes = new int[from.size()];
        nodes[Stacks.ROOT] = Stacks.ROOT + 1;
        frames = new int[from.frames().size()];
    }

    @Override
    public int applyAsInt(int node) {
        int depth = 0;
        int at = node;
        for (; nodes[at] == 0; at = from.parent(at)) {
            if (depth == pending.length) {
                pending = Arrays.copyOf(pending, depth * 2);
            }
            pending[depth++] = at;
        }
        int copy = nodes[at] - 1;
        while (depth > 0) {
            at = pending[--depth];
            int id = from.frameId(at);
            if (frames[id] == 0) {
                Frame changed = change.apply(from.frames().get(id));
                frames[id] = changed == null ? DROPPED : to.frameId(changed) + 1;
            }
            if (frames[id] != DROPPED) {
                copy = to.child(copy, frames[id] - 1);
            }
            nodes[at] = copy + 1;
        }
        return copy;
    }
}
