package dev.dwell.core.threads;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Who waits for whom. A thread waits for at most one lock, so following the owners either ends or runs in a circle. */
final class LockGraph {
    private final ThreadDump dump;
    private final List<DumpedThread> threads;
    /** For each thread, the index of the one that holds what it waits for, or -1. */
    private final int[] owner;

    LockGraph(ThreadDump dump) {
        this.dump = dump;
        threads = dump.threads();
        Map<String, Integer> holders = new HashMap<>();
        Map<String, Integer> byId = new HashMap<>();
        for (int at = 0; at < threads.size(); at++) {
            byId.put(threads.get(at).id(), at);
            for (String lock : threads.get(at).held()) {
                holders.put(lock, at);
            }
        }
        owner = threads.stream()
                .map(DumpedThread::awaited)
                .mapToInt(lock -> lock == null
                        ? -1
                        : lock.ownerId().isEmpty()
                                ? holders.getOrDefault(lock.id(), -1)
                                : byId.getOrDefault(lock.ownerId(), -1))
                .toArray();
    }

    /** Each cycle's threads, every one waiting for the next. */
    List<List<String>> deadlocks() {
        List<List<String>> cycles = new ArrayList<>();
        int[] reachedFrom = new int[owner.length];
        Arrays.fill(reachedFrom, -1);
        for (int start = 0; start < owner.length; start++) {
            int at = start;
            for (; at >= 0 && reachedFrom[at] < 0; at = owner[at]) {
                reachedFrom[at] = start;
            }
            if (at >= 0 && reachedFrom[at] == start && owner[at] != at) {
                int first = at;
                cycles.add(IntStream.concat(
                                IntStream.of(first),
                                IntStream.iterate(owner[first], next -> next != first, next -> owner[next]))
                        .mapToObj(index -> threads.get(index).title())
                        .toList());
            }
        }
        for (List<String> reported : dump.reportedDeadlocks()) {
            if (cycles.stream().noneMatch(reported::containsAll)) {
                cycles.add(reported);
            }
        }
        return cycles;
    }

    /** Each thread that others wait for, the one with most waiters first. */
    List<ThreadReport.Blocker> blockers() {
        Map<List<Object>, List<DumpedThread>> waiters = new LinkedHashMap<>();
        for (int at = 0; at < owner.length; at++) {
            if (owner[at] >= 0 && owner[at] != at && !threads.get(at).awaitsTurnForWork()) {
                waiters.computeIfAbsent(
                                List.of(
                                        owner[at],
                                        requireNonNull(threads.get(at).awaited())
                                                .className()),
                                key -> new ArrayList<>())
                        .add(threads.get(at));
            }
        }
        List<ThreadReport.Blocker> blockers = new ArrayList<>();
        waiters.forEach((key, blocked) -> {
            DumpedThread holder = threads.get((Integer) key.get(0));
            blockers.add(new ThreadReport.Blocker(
                    holder.title(),
                    holder.state(),
                    (String) key.get(1),
                    blocked.stream().map(DumpedThread::title).toList(),
                    holder.stack()));
        });
        blockers.sort(Comparator.comparingInt(blocker -> -blocker.waiters().size()));
        return blockers;
    }
}
