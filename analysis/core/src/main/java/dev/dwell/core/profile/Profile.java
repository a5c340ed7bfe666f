package dev.dwell.core.profile;

import dev.dwell.core.Note;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The samples of one signal, in columns. A row stands for {@code count} raw events with one stack and one context.
 * Weights are never negative and their sum fits a long, so no analysis can overflow.
 */
public final class Profile {
    private final Signal signal;
    private final Provenance provenance;
    private final Stacks stacks;
    private final List<Context> contexts;
    private final Rows rows;

    Profile(Signal signal, Provenance provenance, Stacks stacks, List<Context> contexts, Rows rows) {
        this.signal = signal;
        this.provenance = provenance;
        this.stacks = stacks;
        this.contexts = contexts;
        this.rows = rows;
    }

    public static Profile empty(Signal signal) {
        return ProfileBuilder.summing(signal, new Stacks.Builder()).build();
    }

    /** The sum of profiles of one type. Samples keep their times if all have them. */
    public static Profile merge(List<Profile> profiles) {
        if (profiles.size() == 1) {
            return profiles.get(0);
        }
        List<Profile> filled = new ArrayList<>(profiles);
        filled.removeIf(profile -> profile.size() == 0);
        if (filled.size() == 1) {
            Signal signal = profiles.get(0).signal;
            Provenance provenance = Provenance.UNKNOWN;
            for (Profile profile : profiles) {
                signal = signal.and(profile.signal);
                provenance = provenance.plus(profile.provenance);
            }
            return filled.get(0).with(signal).with(provenance);
        }
        ProfileBuilder sum = new ProfileBuilder(
                profiles.get(0).signal, new Stacks.Builder(), profiles.stream().allMatch(Profile::timed));
        for (Profile profile : profiles) {
            sum.addAll(profile);
        }
        return sum.build();
    }

    public Signal signal() {
        return signal;
    }

    public Provenance provenance() {
        return provenance;
    }

    public Profile with(Provenance changed) {
        return new Profile(signal, changed, stacks, contexts, rows);
    }

    public Profile with(Signal changed) {
        return new Profile(changed, provenance, stacks, contexts, rows);
    }

    public Profile withNotes(List<Note> notes) {
        return with(provenance.withNotes(notes));
    }

    public Stacks stacks() {
        return stacks;
    }

    /** Every context, at the index that is its id. */
    public List<Context> contexts() {
        return contexts;
    }

    /** The number of rows. */
    public int size() {
        return rows.size;
    }

    public int stack(int row) {
        return rows.stack[row];
    }

    public int contextId(int row) {
        return rows.context[row];
    }

    public Context context(int row) {
        return contexts.get(rows.context[row]);
    }

    /** In units of 10 to the power of minus {@link #scale}. */
    public long weight(int row) {
        return rows.weight[row];
    }

    public long count(int row) {
        return rows.count[row];
    }

    /** Whether each row is one moment. */
    public boolean timed() {
        return rows.timed;
    }

    /** Unix nanoseconds; 0 unless the profile is {@link #timed}. */
    public long time(int row) {
        return rows.timed ? rows.time[row] : 0;
    }

    /** The decimal places in each weight: 0 unless the input had fractions. */
    public int scale() {
        return rows.scale;
    }

    public long totalWeight() {
        return rows.totalWeight;
    }

    public long totalCount() {
        return rows.totalCount;
    }

    /** A weight in the signal's unit, exactly. */
    public Number amount(long weight) {
        return rows.scale == 0
                ? Long.valueOf(weight)
                : BigDecimal.valueOf(weight, rows.scale).stripTrailingZeros();
    }

    /** A weight's fraction of the whole; 0 if the whole is empty. */
    public double share(long weight) {
        return rows.totalWeight == 0 ? 0 : (double) weight / rows.totalWeight;
    }

    /** For each node of the stacks, the weight of the rows that end there. */
    public long[] selfWeights() {
        return byNode(rows.weight);
    }

    public long[] selfCounts() {
        return byNode(rows.count);
    }

    private long[] byNode(long[] column) {
        long[] sums = new long[stacks.size()];
        for (int row = 0; row < rows.size; row++) {
            sums[rows.stack[row]] += column[row];
        }
        return sums;
    }

    /** Only the rows that pass the test. */
    public Profile where(IntPredicate test) {
        Rows kept = new Rows(rows.timed, rows.scale);
        for (int row = 0; row < rows.size; row++) {
            if (test.test(row)) {
                kept.append(stack(row), contextId(row), weight(row), count(row), time(row));
            }
        }
        return new Profile(signal, provenance, stacks, contexts, kept);
    }

    /** Only the rows whose stack has a frame that passes the test. */
    public Profile holding(Predicate<Frame> test) {
        int[] found = stacks.nearest(test);
        return where(row -> found[stack(row)] != Stacks.ROOT);
    }

    /** With each frame replaced by the function's result, or left out for null. No weight is lost. */
    public Profile mapFrames(Function<Frame, @Nullable Frame> change) {
        Stacks.Builder changed = new Stacks.Builder();
        IntUnaryOperator copy = changed.copier(stacks, change);
        return restack(changed, row -> {
            int node = copy.applyAsInt(stack(row));
            return node == Stacks.ROOT ? changed.child(node, Frame.HIDDEN) : node;
        });
    }

    /** With each row moved to the node of another tree that the function gives for it. */
    public Profile restack(Stacks.Builder tree, IntUnaryOperator nodeOfRow) {
        Rows moved = new Rows(rows.timed, rows.scale);
        for (int row = 0; row < rows.size; row++) {
            moved.append(nodeOfRow.applyAsInt(row), contextId(row), weight(row), count(row), time(row));
        }
        return new Profile(signal, provenance, tree.build(), contexts, moved);
    }

    /** With every weight multiplied, for samples that each stand for more than they say. */
    public Profile times(double factor) {
        if (factor == 1) {
            return this;
        }
        Rows scaled = new Rows(rows.timed, rows.scale);
        for (int row = 0; row < rows.size; row++) {
            scaled.append(stack(row), contextId(row), Math.round(weight(row) * factor), count(row), time(row));
        }
        return new Profile(signal, provenance, stacks, contexts, scaled);
    }

    /** With each row's {@link #time} replaced by the function's result. */
    public Profile mapTimes(LongUnaryOperator change) {
        long[] times = new long[rows.size];
        for (int row = 0; row < rows.size; row++) {
            times[row] = change.applyAsLong(time(row));
        }
        return new Profile(signal, provenance, stacks, contexts, rows.withTimes(times));
    }

    public Profile withoutLines() {
        for (Frame frame : stacks.frames()) {
            if (frame.line() != 0) {
                return mapFrames(Frame::withoutLine);
            }
        }
        return this;
    }

    /** With each context replaced by the function's result. Two ids may then stand for equal contexts. */
    public Profile mapContexts(UnaryOperator<Context> change) {
        return new Profile(
                signal, provenance, stacks, contexts.stream().map(change).toList(), rows);
    }
}
