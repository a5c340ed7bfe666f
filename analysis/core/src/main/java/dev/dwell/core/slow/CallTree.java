package dev.dwell.core.slow;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stacks merged by frame, with the time that each owns. */
final class CallTree {
    /** One frame under one chain of callers. */
    static final class Node {
        final int depth;
        /** Empty while the frame has been seen only as the place that handed work over. */
        String thread = "";

        final Map<String, Node> children = new LinkedHashMap<>();
        final Map<CallPath.Site, Long> sites = new LinkedHashMap<>();
        final Map<String, Long> states = new LinkedHashMap<>();
        long totalNanos;
        long selfNanos;
        int snapshots;

        Node(int depth) {
            this.depth = depth;
        }

        /** The line that held most of this frame's time. */
        CallPath.Site site() {
            return heaviest(sites);
        }

        String state() {
            return heaviest(states);
        }

        List<Node> heaviestFirst() {
            return children.values().stream()
                    .sorted(Comparator.comparingLong(child -> -child.totalNanos))
                    .toList();
        }
    }

    final Node root = new Node(-1);

    private final Function<CallPath.Site, String> key;
    private final Set<SlowRequest.Snapshot> counted = Collections.newSetFromMap(new IdentityHashMap<>());

    /** @param key frames for which it is equal are one node */
    CallTree(Function<CallPath.Site, String> key) {
        this.key = key;
    }

    void add(@Nullable CallPath stack, String thread, long nanos, SlowRequest.@Nullable Snapshot snapshot) {
        int snapshots = snapshot != null && counted.add(snapshot) ? 1 : 0;
        Node node = root;
        root.totalNanos += nanos;
        List<CallPath.Site> sites =
                stack == null ? List.of(CallPath.Site.remark(Frame.NO_STACK.name())) : CallPath.rootFirst(stack);
        int ownFrom = Math.max(sites.lastIndexOf(CriticalPath.HANDED_OVER), sites.lastIndexOf(CriticalPath.QUEUED));
        for (CallPath.Site site : sites) {
            int depth = node.depth + 1;
            node = node.children.computeIfAbsent(key.apply(site), name -> new Node(depth));
            node.thread = depth >= ownFrom && node.thread.isEmpty() ? thread : node.thread;
            node.sites.merge(site, nanos, Long::sum);
            node.states.merge(snapshot == null ? "" : snapshot.state(), nanos, Long::sum);
            node.totalNanos += nanos;
            node.snapshots += snapshots;
        }
        node.selfNanos += nanos;
    }

    /** In pre-order, the heaviest child first. */
    List<SlowDetail.TreeNode> rows(AppFrames app) {
        List<SlowDetail.TreeNode> rows = new ArrayList<>();
        Deque<Node> pending = new ArrayDeque<>(root.heaviestFirst());
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            CallPath.Site site = node.site();
            rows.add(new SlowDetail.TreeNode(
                    node.depth,
                    site.name(),
                    Math.max(0, site.line()),
                    app.owns(site.frame()),
                    node.thread,
                    node.totalNanos / 1e6,
                    node.selfNanos / 1e6,
                    node.snapshots));
            List<Node> children = node.heaviestFirst();
            children.stream().filter(child -> child.thread.isEmpty()).forEach(child -> child.thread = node.thread);
            for (int i = children.size() - 1; i >= 0; i--) {
                pending.push(children.get(i));
            }
        }
        return rows;
    }

    /** The first key with the largest amount. */
    static <K> K heaviest(Map<K, Long> amounts) {
        return Collections.max(amounts.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
}
