package dev.dwell.agent.sample;

import dev.dwell.jfr.AllocationSamples;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the interval at which allocations were really sampled: the one that makes the samples add up to the JVM's counters.
 * HotSpot draws all threads' intervals from one generator, and seeds it anew from each new thread's address. Addresses recur,
 * so where threads come and go the same few intervals do, and their mean can be half or four times what was asked for.
 *
 * <p>A new thread begins with the first of those intervals. So threads that came or went are weighed apart from the others, and
 * only their sum can be put right.
 */
final class AllocWeights {
    /** With fewer intervals' worth of bytes there is often no sample to carry them, and the rest must not shrink. */
    private static final int FEWEST_INTERVALS = 5;

    /** So many samples are no chance, however little was counted. */
    private static final int EXCESS_INTERVALS = 20;

    /** A thread that came or went with fewer samples is short-lived. */
    private static final int LONG_LIFE_SAMPLES = 20;

    /** Bytes that need more than this have too few samples to say where they were allocated. */
    private static final double MOST_STRETCH = 8;

    private static final double LEAST_STRETCH = 1e-5;
    private static final int HALVINGS = 14;

    // The counters on either side of the two cuts that bound the interval.
    // A cut that is broken off leaves some unknown.
    private AllocCounts beforeStart = AllocCounts.UNKNOWN;
    private AllocCounts afterStart = AllocCounts.UNKNOWN;
    private AllocCounts before = AllocCounts.UNKNOWN;
    private AllocCounts after = AllocCounts.UNKNOWN;

    // Of the latest run: its samples so far, and the sum of their intervals.
    private long runStart;
    private long runSamples;
    private double runIntervals;

    /** For just before the samplers are started or cut. */
    void beforeCut(AllocCounts counts) {
        beforeStart = before;
        afterStart = after;
        before = counts;
        after = AllocCounts.UNKNOWN;
    }

    void afterCut(AllocCounts counts) {
        after = counts;
    }

    /** Takes what was recorded between the last two cuts, and returns the short-lived threads' share of the bytes. */
    double weigh(List<Recorded> recordings, List<Recorded> levels) {
        List<Recorded> sampled = new ArrayList<>(recordings);
        sampled.removeIf(recorded -> recorded.allocInterval == 0);
        double shortLivedShare = fitToCounters(sampled);
        for (Recorded recorded : sampled) {
            addToRun(recorded);
            for (Recorded level : levels) {
                if (level.sampledFrom == runStart && runSamples > 0) {
                    level.heapInterval = Math.round(runIntervals / runSamples);
                }
            }
        }
        return shortLivedShare;
    }

    private void addToRun(Recorded recorded) {
        if (recorded.runStart != runStart) {
            runStart = recorded.runStart;
            runSamples = 0;
            runIntervals = 0;
        }
        recorded.allocSizesByThread.forEach((thread, sizes) -> {
            runSamples += sizes.size();
            runIntervals +=
                    (double) sizes.size() * recorded.allocIntervalByThread.getOrDefault(thread, recorded.allocInterval);
        });
    }

    private double fitToCounters(List<Recorded> sampled) {
        List<AllocCounts> all = List.of(beforeStart, afterStart, before, after);
        if (sampled.isEmpty() || all.stream().anyMatch(counts -> counts.byThread.isEmpty())) {
            return 0;
        }
        // A native thread may be several Java threads in turn, as main and DestroyJavaVM are.
        // Its samples name the last.
        Set<Long> lasting = new HashSet<>(beforeStart.byThread.keySet());
        lasting.retainAll(after.byThread.keySet());
        long lastingBytes = before.of(lasting) - afterStart.of(lasting);
        new Group(sampled, lasting::contains).fit(lastingBytes, after.of(lasting) - beforeStart.of(lasting));
        if (all.stream().anyMatch(counts -> counts.total <= 0)) {
            return 0;
        }
        long passingBytes = before.without(lasting) - afterStart.without(lasting);
        Group passing = new Group(sampled, thread -> !lasting.contains(thread));
        double stretch = passing.fit(passingBytes, after.without(lasting) - beforeStart.without(lasting));
        long shortLivedBytes = passingBytes - passing.bytesAt(stretch, LONG_LIFE_SAMPLES);
        return shortLivedBytes < FEWEST_INTERVALS * passing.interval
                ? 0
                : (double) shortLivedBytes / (lastingBytes + passingBytes);
    }

    /** Some threads' samples. */
    private static final class Group {
        private final List<Recorded> recordings;
        private final Predicate<Long> holds;
        private final long interval;

        Group(List<Recorded> recordings, Predicate<Long> holds) {
            this.recordings = recordings;
            this.holds = holds;
            this.interval = recordings.get(0).allocInterval;
        }

        /** Stretches the interval just enough to bring the samples' sum within these bounds, and returns by how much. */
        double fit(long least, long most) {
            long sampled = bytesAt(1, 0);
            long counted = Math.max(least, Math.min(sampled, most));
            if (counted == sampled || (least < FEWEST_INTERVALS * interval && sampled < EXCESS_INTERVALS * interval)) {
                return 1;
            }
            double low = LEAST_STRETCH;
            double high = MOST_STRETCH;
            for (int i = 0; i < HALVINGS; i++) {
                double middle = Math.sqrt(low * high);
                if (bytesAt(middle, 0) < counted) {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            for (Recorded recorded : recordings) {
                for (Long thread : recorded.allocSizesByThread.keySet()) {
                    if (holds.test(thread)) {
                        recorded.allocIntervalByThread.put(thread, Math.round(high * recorded.allocInterval));
                    }
                }
            }
            return high;
        }

        /** What the samples stand for, of the threads that have at least so many. */
        long bytesAt(double stretch, int fewestSamples) {
            long bytes = 0;
            for (Recorded recorded : recordings) {
                long stretched = Math.round(stretch * recorded.allocInterval);
                for (var sizes : recorded.allocSizesByThread.entrySet()) {
                    if (holds.test(sizes.getKey()) && sizes.getValue().size() >= fewestSamples) {
                        for (long size : sizes.getValue()) {
                            bytes += AllocationSamples.standsFor(size, stretched);
                        }
                    }
                }
            }
            return bytes;
        }
    }
}
