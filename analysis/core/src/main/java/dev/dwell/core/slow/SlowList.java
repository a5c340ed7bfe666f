package dev.dwell.core.slow;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.query.Query;
import dev.dwell.core.request.Counted;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Slow requests and tail samples, the latest first, and the groups that share an endpoint, a cause, a culprit and a dominant
 * call. A limit leaves tail samples out first.
 *
 * @param summary a sentence that says how many there are, or why there are none
 * @param count the number of both before the limit; the groups cover all of them
 * @param tailCount how many of those are tail samples
 * @param counted how many requests ended in the range, fast and slow; null where they are not counted, as for one trace
 */
public record SlowList(
        String summary,
        List<SlowSummary> requests,
        int count,
        int tailCount,
        @Nullable Long counted,
        List<Group> groups,
        List<Note> notes) {
    public static final int DEFAULT_LIMIT = 100;

    /** How many of a request's calls a list gives. */
    private static final int CALLS = 5;

    /**
     * Tail samples have groups of their own, after the others.
     *
     * @param dominantCall that of the group's slowest request
     * @param example the id of that request
     */
    public record Group(
            String name,
            String cause,
            @Nullable String culprit,
            @Nullable CallSummary dominantCall,
            boolean tail,
            int count,
            double totalMs,
            double medianMs,
            double maxMs,
            String example) {}

    /** An older server's answer has no summary. */
    public SlowList {
        summary = Objects.requireNonNullElse(summary, "The server has " + quantity(count, "slow request") + ".");
    }

    /**
     * @param counted null if unknown
     * @param filtered whether anything that the query does not hold has left requests out
     */
    public static SlowList of(
            Collection<SlowSummary> all, Query query, @Nullable Counted counted, boolean filtered, List<Note> notes) {
        return of(all, query, counted, filtered, SlowOrder.USUAL, notes);
    }

    public static SlowList of(
            Collection<SlowSummary> all,
            Query query,
            @Nullable Counted counted,
            boolean filtered,
            SlowOrder order,
            List<Note> notes) {
        Map<List<Object>, List<SlowSummary>> alike = new LinkedHashMap<>();
        for (SlowSummary one : all) {
            Optional<List<Object>> call = Optional.ofNullable(one.dominantCall())
                    .map(dominant ->
                            List.of(dominant.kind(), dominant.name(), Optional.ofNullable(dominant.pattern())));
            alike.computeIfAbsent(
                            List.of(one.name(), one.cause(), Optional.ofNullable(one.culprit()), call, one.tail()),
                            key -> new ArrayList<>())
                    .add(one);
        }
        int tail = (int) all.stream().filter(SlowSummary::tail).count();
        List<Note> onCounts = counted == null ? List.of() : counted.notes();
        List<Note> none = all.isEmpty() && counted != null && counted.all() == 0 ? onCounts : List.of();
        boolean narrowed = filtered || query.trace() != null || !query.labels().isEmpty();
        List<Note> allNotes = new ArrayList<>(counted != null && counted.all() > 0 ? onCounts : none);
        allNotes.addAll(notes);
        return new SlowList(
                none.isEmpty()
                        ? sentence(all.size() - tail, tail, narrowed ? null : counted, query)
                        : none.get(0).message(),
                all.stream()
                        .sorted(Comparator.comparing((SlowSummary one) -> one.tail() && order.equals(SlowOrder.USUAL))
                                .thenComparing(order.comparator()))
                        .limit(query.limitOr(DEFAULT_LIMIT))
                        .sorted(order.comparator())
                        .map(one -> one.withHeaviestCalls(CALLS))
                        .toList(),
                all.size(),
                tail,
                counted == null || query.trace() != null ? null : Long.valueOf(counted.requests()),
                alike.values().stream()
                        .map(SlowList::group)
                        .sorted(Comparator.comparing(Group::tail).thenComparingDouble(group -> -group.totalMs))
                        .toList(),
                allNotes);
    }

    /** @param counted null if the counts are not of the same requests as the list */
    private static String sentence(int slow, int tail, @Nullable Counted counted, Query query) {
        String tails = tail == 0
                ? ""
                : " Also kept: " + quantity(tail, "tail sample") + ", slow only for " + (tail == 1 ? "its" : "their")
                        + " endpoint.";
        if (counted == null) {
            return (slow == 0
                            ? "No slow request matches."
                            : quantity(slow, "slow request") + (slow == 1 ? " matches." : " match."))
                    + tails;
        }
        String ended =
                quantity(counted.requests(), "request") + (counted.requests() == 1 ? " was" : " were") + " counted";
        if (slow > 0) {
            return quantity(slow, "slow request") + "; " + ended + " in all." + tails;
        }
        if (counted.requests() == 0 && query.request() != null) {
            return "Requests were counted, but none is named " + query.request() + "." + tails;
        }
        return ended
                + (counted.slow() == 0
                        ? ", and none was slow."
                        : ", " + Units.count(counted.slow())
                                + " of them slow, but none of those was kept for this time range.")
                + tails;
    }

    private static String quantity(long count, String noun) {
        return Units.count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    private static Group group(List<SlowSummary> members) {
        members.sort(Comparator.comparingDouble(SlowSummary::durationMs));
        SlowSummary slowest = members.get(members.size() - 1);
        double totalMs = members.stream().mapToDouble(SlowSummary::durationMs).sum();
        return new Group(
                slowest.name(),
                slowest.cause(),
                slowest.culprit(),
                slowest.dominantCall(),
                slowest.tail(),
                members.size(),
                totalMs,
                members.get(members.size() / 2).durationMs(),
                slowest.durationMs(),
                slowest.id());
    }
}
