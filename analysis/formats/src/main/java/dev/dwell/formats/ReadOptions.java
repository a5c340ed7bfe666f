package dev.dwell.formats;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.TimeBound;
import dev.dwell.core.query.TimeRange;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How much of a source to keep. Asking for less is what makes large files quick.
 *
 * @param wanted signals that fail this test may come back without their samples
 * @param timed keep each sample with its time, instead of summing
 * @param contexts keep samples' threads, classes and requests
 * @param maxBytes the most that compressed input may unpack to
 * @param progress told the fraction read so far
 * @param stacked keep the stacks that handed work over, in the form that {@code HandOverStacks} describes; needs contexts
 * @param labels only the JVMs that have these give their request counts and readings
 */
public record ReadOptions(
        Predicate<Signal> wanted,
        boolean timed,
        boolean contexts,
        Lines lines,
        @Nullable TimeBound from,
        @Nullable TimeBound to,
        long maxBytes,
        DoubleConsumer progress,
        boolean stacked,
        Map<String, String> labels) {
    /** Every signal and context, summed over time, without lines. */
    public static final ReadOptions SUMS = new ReadOptions(
            signal -> true, false, true, Lines.NONE, null, null, 64L << 30, done -> {}, false, Map.of());

    /** What a store needs: every sample with its time, its lines and its hand-overs, from at most 256 MB unpacked. */
    public static final ReadOptions SAMPLES =
            new ReadOptions(signal -> true, true, true, Lines.ALL, null, null, 256 << 20, done -> {}, true, Map.of());

    /** Which frames keep their line numbers. */
    public enum Lines {
        NONE,
        LEAF,
        ALL;

        public int of(int line, boolean leaf) {
            return this == ALL || (this == LEAF && leaf) ? Math.max(0, line) : 0;
        }
    }

    public ReadOptions withWanted(Predicate<Signal> signals) {
        return new ReadOptions(signals, timed, contexts, lines, from, to, maxBytes, progress, stacked, labels);
    }

    public ReadOptions withDetail(boolean keepContexts, Lines keepLines) {
        return new ReadOptions(wanted, timed, keepContexts, keepLines, from, to, maxBytes, progress, stacked, labels);
    }

    public ReadOptions withTimes() {
        return new ReadOptions(wanted, true, contexts, lines, from, to, maxBytes, progress, stacked, labels);
    }

    public ReadOptions withRange(@Nullable TimeBound start, @Nullable TimeBound end) {
        return new ReadOptions(wanted, timed, contexts, lines, start, end, maxBytes, progress, stacked, labels);
    }

    /** With the query's range and labels. */
    public ReadOptions selecting(Query query) {
        return new ReadOptions(
                wanted, timed, contexts, lines, query.from(), query.to(), maxBytes, progress, stacked, query.labels());
    }

    public ReadOptions withMaxBytes(long most) {
        return new ReadOptions(wanted, timed, contexts, lines, from, to, most, progress, stacked, labels);
    }

    public ReadOptions withProgress(DoubleConsumer listener) {
        return new ReadOptions(wanted, timed, contexts, lines, from, to, maxBytes, listener, stacked, labels);
    }

    public ReadOptions withHandOvers() {
        return new ReadOptions(wanted, timed, true, lines, from, to, maxBytes, progress, true, labels);
    }

    /** The range, for a source that starts at the given time. */
    public TimeRange range(long startNanos) {
        return new TimeRange(
                from == null ? Long.MIN_VALUE : from.resolve(startNanos),
                to == null ? Long.MAX_VALUE : to.resolve(startNanos));
    }

    /** Refuses a time range for a format that cannot honour it. */
    public void requireNoRange(String format) {
        if (from != null || to != null) {
            throw new BadInputException(
                    format + " does not say when each sample was taken, so a time range cannot be applied");
        }
    }
}
