package dev.dwell.formats.jfr;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * One chunk's allocation samples of virtual threads. Each weighs what its carrier allocated since that one's last sample, so only a
 * carrier's first holds bytes from before the recording. Samples do not name their carriers, so a first one is known by being
 * early, and far larger than any later one.
 */
final class VirtualAllocations {
    /** Stands for all virtual threads, in place of a Java thread id. */
    static final long ID = -1;

    /** More than the carriers of a large machine. */
    private static final int MOST_EARLY = 512;

    private final List<long[]> samples = new ArrayList<>();
    private @Nullable LongSummaryStatistics later;
    private long laterFrom;

    void add(long ticks, long weight) {
        samples.add(new long[] {ticks, weight});
    }

    long corrected(long ticks, long weight) {
        if (later == null) {
            samples.sort(Comparator.comparingLong(sample -> sample[0]));
            List<long[]> rest = samples.subList(Math.min(MOST_EARLY, (samples.size() + 1) / 2), samples.size());
            later = rest.stream().mapToLong(sample -> sample[1]).summaryStatistics();
            laterFrom = rest.isEmpty() ? Long.MIN_VALUE : rest.get(0)[0];
        }
        return ticks < laterFrom && weight / 4 > later.getMax() ? (long) later.getAverage() : weight;
    }
}
