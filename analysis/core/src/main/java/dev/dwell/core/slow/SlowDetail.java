package dev.dwell.core.slow;

import dev.dwell.core.Inline;
import dev.dwell.core.Note;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is known about one slow request. In JSON the summary's fields stand beside the others.
 *
 * @param summary a sentence that says why it was slow
 * @param stack the stack that holds most of the cause's time, leaf first
 * @param tree the logical call tree, in which work on other threads is under the place that handed it over. Each line
 *     of a method is a node.
 */
public record SlowDetail(
        @Inline SlowSummary request,
        String summary,
        List<String> stack,
        List<LockOwner> lockOwners,
        List<TreeNode> tree,
        List<ThreadTree> threads,
        List<Span> timeline,
        List<Note> notes) {
    /**
     * A thread that held a lock for which the request waited, and its stack for most of that time, leaf first.
     *
     * @param lines the same stack with line numbers
     */
    public record LockOwner(String thread, String lockClass, double waitedMs, List<String> stack, List<String> lines) {}

    /** @param app whether the frame is the application's own */
    public record TreeNode(
            int depth,
            String name,
            int line,
            boolean app,
            String thread,
            double totalMs,
            double selfMs,
            int snapshots) {}

    /** What one thread did for the request, whether or not the request was waiting for it. */
    public record ThreadTree(String name, double observedMs, List<TreeNode> tree) {}

    /**
     * A stretch of one thread's lane. The kind is a {@link Part#key}; the frame is the application's nearest.
     *
     * @param call for a stretch inside a call, that call's index in the request's calls
     */
    public record Span(
            String thread,
            double startMs,
            double endMs,
            String kind,
            @Nullable String frame,
            @Nullable Integer call) {}
}
