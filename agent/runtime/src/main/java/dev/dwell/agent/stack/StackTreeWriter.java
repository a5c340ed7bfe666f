package dev.dwell.agent.stack;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.jfr.LongIndex;
import dev.dwell.protocol.v1.StackFrame;
import dev.dwell.protocol.v1.StackTree;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a batch's stack tree, in which each frame and each common prefix of stacks stands once. */
public final class StackTreeWriter {
    /** Whatever the heap, there is room for one stack of the greatest depth. */
    private static final int LEAST_NODES = CallStack.MAX_DEPTH;

    private static final int MAX_NODES = HeapShare.count(LEAST_NODES, 200_000, 80);
    private static final int MAX_FRAMES = HeapShare.count(5000, 30_000, 100);

    private final StackTree.Builder tree = StackTree.newBuilder();
    private final Map<StackTraceElement, Integer> frames = new HashMap<>();
    private final LongIndex nodes = new LongIndex();
    private final IdentityHashMap<CallStack, Integer> written = new IdentityHashMap<>();
    private final int maxNodes;

    public StackTreeWriter(HeapBudgets budgets) {
        maxNodes = Math.max(LEAST_NODES, budgets.scale(MAX_NODES));
    }

    /** The stack's node; 0 for no stack, or if the tree is full. */
    public int add(@Nullable CallStack stack) {
        return stack == null ? 0 : written.computeIfAbsent(stack, this::write);
    }

    public StackTree build() {
        return tree.build();
    }

    private int write(CallStack stack) {
        int node = 0;
        for (int depth = stack.frames.length - 1; depth >= 0; depth--) {
            Integer frame = frames.get(stack.frames[depth]);
            int child = frame == null ? 0 : nodes.find(key(node, frame)) + 1;
            if (child == 0) {
                if (nodes.size() >= maxNodes || frames.size() >= MAX_FRAMES) {
                    return 0;
                }
                int index = frame == null ? addFrame(stack.frames[depth]) : frame;
                tree.addParent(node).addFrame(index);
                child = nodes.add(key(node, index)) + 1;
            }
            node = child;
        }
        return node;
    }

    private int addFrame(StackTraceElement frame) {
        frames.put(frame, tree.getFramesCount());
        tree.addFrames(StackFrame.newBuilder()
                .setClassName(Identity.clip(frame.getClassName()))
                .setMethod(Identity.clip(frame.getMethodName()))
                .setFile(Identity.clip(Objects.requireNonNullElse(frame.getFileName(), "")))
                .setLine(frame.getLineNumber()));
        return tree.getFramesCount() - 1;
    }

    private static long key(int parent, int frame) {
        return (long) parent << 32 | frame;
    }
}
