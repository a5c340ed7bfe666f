package dev.dwell.agent.stack;

import dev.dwell.agent.config.Identity;
import dev.dwell.protocol.v1.StackFrame;
import dev.dwell.protocol.v1.StackTree;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a batch's stack tree, in which each frame and each common prefix of stacks stands once. */
public final class StackTreeWriter {
    private static final int MAX_NODES = 200_000;
    private static final int MAX_FRAMES = 30_000;

    private final StackTree.Builder tree = StackTree.newBuilder();
    private final Map<StackTraceElement, Integer> frames = new HashMap<>();
    private final Map<Long, Integer> nodes = new HashMap<>();
    private final IdentityHashMap<CallStack, Integer> written = new IdentityHashMap<>();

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
            Integer child = frame == null ? null : nodes.get(key(node, frame));
            if (child == null) {
                if (nodes.size() >= MAX_NODES || frames.size() >= MAX_FRAMES) {
                    return 0;
                }
                int index = frame == null ? addFrame(stack.frames[depth]) : frame;
                tree.addParent(node).addFrame(index);
                child = tree.getParentCount();
                nodes.put(key(node, index), child);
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

    /** The multiplier is odd, so distinct pairs stay distinct while their hashes spread. */
    private static long key(int parent, int frame) {
        return (((long) parent << 32) | frame) * 0x9E3779B97F4A7C15L;
    }
}
