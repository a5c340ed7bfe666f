package dev.dwell.core.slow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Exports call trees as one record for each unbranched run of frames. A run also ends where a stack does. */
final class StackRecords {
    private record Pending(CallTree.Node first, @Nullable Integer parent) {}

    private StackRecords() {}

    static List<Map<String, @Nullable Object>> of(Map<String, CallTree> byThread, long thresholdNanos) {
        List<Map<String, @Nullable Object>> records = new ArrayList<>();
        Deque<Pending> pending = new ArrayDeque<>();
        byThread.values()
                .forEach(tree -> tree.root.heaviestFirst().forEach(node -> pending.add(new Pending(node, null))));
        while (!pending.isEmpty()) {
            Pending run = pending.remove();
            CallTree.Node node = run.first;
            Deque<String> leafFirst = new ArrayDeque<>(List.of(node.site().traceLine()));
            while (node.children.size() == 1 && node.selfNanos == 0) {
                node = node.children.values().iterator().next();
                leafFirst.push(node.site().traceLine());
            }
            node.heaviestFirst().forEach(child -> pending.add(new Pending(child, records.size())));
            Map<String, @Nullable Object> record = new LinkedHashMap<>();
            record.put(
                    "data",
                    Base64.getEncoder()
                            .encodeToString(String.join("\n", leafFirst).getBytes(UTF_8)));
            record.put("thread_name", node.thread);
            record.put("thread_state", node.state());
            record.put("trigger_millisecond", thresholdNanos / 1_000_000);
            record.put("self_millisecond", node.selfNanos / 1e6);
            record.put("source_snapshot_count", node.snapshots);
            record.put("parent", run.parent);
            records.add(record);
        }
        return records;
    }
}
