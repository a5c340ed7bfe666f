package dev.dwell.core.profile;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stacks that share their callers, as a tree. A stack is named by the node of its leaf. Node {@link #ROOT} is the empty
 * stack, and a node's parent always has a lower number, so one pass up or down the numbers replaces recursion.
 */
public final class Stacks {
    public static final int ROOT = 0;

    /** The deepest stack that any reader accepts. */
    public static final int MAX_DEPTH = 100_000;

    /** The most nodes in one tree. */
    public static final int MAX_NODES = 80_000_000;

    private final List<Frame> frames;
    private final int[] parent;
    private final int[] frame;
    private final int size;

    private Stacks(List<Frame> frames, int[] parent, int[] frame, int size) {
        this.frames = frames;
        this.parent = parent;
        this.frame = frame;
        this.size = size;
    }

    /** The number of nodes, the root included. */
    public int size() {
        return size;
    }

    /** Every frame, at the index that is its id. Some may be in no stack. */
    public List<Frame> frames() {
        return frames;
    }

    public int parent(int node) {
        return parent[node];
    }

    public int frameId(int node) {
        return frame[node];
    }

    public Frame frame(int node) {
        return frames.get(frame[node]);
    }

    public List<Frame> leafFirst(int node) {
        List<Frame> path = new ArrayList<>();
        for (int at = node; at != ROOT; at = parent[at]) {
            path.add(frame(at));
        }
        return path;
    }

    /** For each node, the nearest node at or above it whose frame passes the test; {@link #ROOT} if there is none. */
    public int[] nearest(Predicate<Frame> test) {
        boolean[] passes = new boolean[frames.size()];
        for (int id = 0; id < passes.length; id++) {
            passes[id] = test.test(frames.get(id));
        }
        int[] nearest = new int[size];
        for (int node = 1; node < size; node++) {
            nearest[node] = passes[frame[node]] ? node : nearest[parent[node]];
        }
        return nearest;
    }

    /** Each node's own amount plus that of every node below it. */
    public long[] totals(long[] self) {
        long[] totals = self.clone();
        for (int node = size - 1; node > ROOT; node--) {
            totals[parent[node]] += totals[node];
        }
        return totals;
    }

    /** Grows a tree. It only ever appends, so what {@link #build} returned earlier stays valid. */
    public static final class Builder {
        private final List<Frame> frames = new ArrayList<>();
        private final Map<Frame, Integer> frameIds = new HashMap<>();
        private final PairIndex branches = new PairIndex();
        private int[] parent = new int[256];
        private int[] frame = new int[256];
        private int size = 1;
        private @Nullable Stacks built;

        public int frameId(Frame added) {
            Integer known = frameIds.get(added);
            if (known != null) {
                return known;
            }
            frameIds.put(added, frames.size());
            frames.add(added);
            return frames.size() - 1;
        }

        public int child(int node, Frame called) {
            return child(node, frameId(called));
        }

        public int child(int node, int frameId) {
            // A new stack's unshared frames get consecutive nodes. Such a run is followed without hashing, in memory
            // order, and only the nodes that begin a run are in the index.
            int next = node + 1;
            if (next < size) {
                if (frame[next] == frameId && parent[next] == node) {
                    return next;
                }
                int known = branches.putIfAbsent(node, frameId, size);
                if (known != 0) {
                    return known;
                }
            }
            if (size == parent.length) {
                grow();
            }
            parent[size] = node;
            frame[size] = frameId;
            return size++;
        }

        private void grow() {
            if (size >= MAX_NODES) {
                throw new BadInputException("the stacks hold more than " + Units.count(MAX_NODES)
                        + " distinct call paths; narrow the time range");
            }
            int capacity = Math.min(MAX_NODES, size + (size >> 1));
            parent = Arrays.copyOf(parent, capacity);
            frame = Arrays.copyOf(frame, capacity);
        }

        /** The node of the first {@code depth} of these frame ids, called from a node. */
        public int descend(int node, int[] leafFirst, int depth) {
            int at = node;
            for (int i = depth - 1; i >= 0; i--) {
                at = child(at, leafFirst[i]);
            }
            return at;
        }

        public int stack(List<Frame> rootFirst) {
            int node = ROOT;
            for (Frame called : rootFirst) {
                node = child(node, called);
            }
            return node;
        }

        /** Gives, for a node of another tree, the node of the same stack here. Only the stacks asked for are copied. */
        public IntUnaryOperator copier(Stacks other) {
            return copier(other, same -> same);
        }

        /** Like {@link #copier(Stacks)}, with each frame replaced by the function's result, or left out for null. */
        public IntUnaryOperator copier(Stacks other, Function<Frame, @Nullable Frame> change) {
            return new StackCopier(other, this, change);
        }

        public Stacks build() {
            if (built == null || built.size != size || built.frames.size() != frames.size()) {
                built = new Stacks(List.copyOf(frames), parent, frame, size);
            }
            return built;
        }
    }
}
