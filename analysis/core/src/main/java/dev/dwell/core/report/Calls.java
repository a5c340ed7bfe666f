package dev.dwell.core.report;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Who calls a frame, and what it calls. Under recursion the outermost call gives the caller and the innermost the callee,
 * so the callers sum to {@code weight}, and so do the callees with {@code self}.
 *
 * @param total the whole profile's weight
 */
public record Calls(
        String type,
        String unit,
        String event,
        Number total,
        List<String> matched,
        Number weight,
        Number self,
        List<Edge> callers,
        List<Edge> callees,
        List<Note> notes) {
    private static final String NO_CALLER = "[root]";

    public record Edge(String name, Number weight) {}

    public static Calls of(Profile profile, Predicate<String> frameName, Query query) {
        Stacks stacks = profile.stacks();
        int[] innermost = stacks.nearest(frame -> frameName.test(frame.name()));
        int[] outermost = new int[stacks.size()];
        int[] callee = new int[stacks.size()];
        long[] weights = profile.selfWeights();
        Map<String, Long> callers = new HashMap<>();
        Map<String, Long> callees = new HashMap<>();
        long[] totals = stacks.totals(weights);
        Set<String> matched = new TreeSet<>();
        long all = 0;
        long self = 0;
        for (int node = 1; node < stacks.size(); node++) {
            int parent = stacks.parent(node);
            if (innermost[node] == Stacks.ROOT || totals[node] == 0) {
                continue;
            }
            outermost[node] = innermost[parent] == Stacks.ROOT ? node : outermost[parent];
            callee[node] = innermost[node] == parent ? node : callee[parent];
            if (innermost[node] == node) {
                matched.add(stacks.frame(node).name());
                self += weights[node];
            } else if (weights[node] > 0) {
                callees.merge(stacks.frame(callee[node]).name(), weights[node], Long::sum);
            }
            if (outermost[node] == node) {
                callers.merge(
                        parent == Stacks.ROOT ? NO_CALLER : stacks.frame(parent).name(), totals[node], Long::sum);
                all += totals[node];
            }
        }
        List<Note> notes = new ArrayList<>(Trust.notesOn(profile));
        if (matched.isEmpty()) {
            notes.add(new Note("no-match", "No sample has that frame."));
        }
        Signal signal = profile.signal();
        return new Calls(
                signal.type(),
                signal.unit(),
                signal.event(),
                profile.amount(profile.totalWeight()),
                List.copyOf(matched),
                profile.amount(all),
                profile.amount(self),
                edges(callers, profile, query),
                edges(callees, profile, query),
                notes);
    }

    private static List<Edge> edges(Map<String, Long> weights, Profile profile, Query query) {
        return weights.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(query.limitOr(Top.DEFAULT_LIMIT))
                .map(edge -> new Edge(edge.getKey(), profile.amount(edge.getValue())))
                .toList();
    }
}
