package dev.dwell.core.profile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Collects samples into a {@link Profile}. Several builders may share one tree of stacks. Not for use after {@link #build}. */
public final class ProfileBuilder {
    private final Stacks.Builder stacks;
    private final List<Context> contexts = new ArrayList<>();
    private final Map<Context, Integer> contextIds = new HashMap<>();
    private final PairIndex rowNumbers = new PairIndex();
    private final Rows rows;
    private Signal signal;
    private Provenance provenance = Provenance.UNKNOWN;

    public ProfileBuilder(Signal signal, Stacks.Builder stacks, boolean timed) {
        this.signal = signal;
        this.stacks = stacks;
        rows = new Rows(timed, 0);
    }

    /** Forgets times, and keeps one row for each stack and context. */
    public static ProfileBuilder summing(Signal signal, Stacks.Builder stacks) {
        return new ProfileBuilder(signal, stacks, false);
    }

    public int contextId(Context context) {
        Integer known = contextIds.putIfAbsent(context, contexts.size());
        if (known != null) {
            return known;
        }
        contexts.add(context);
        return contexts.size() - 1;
    }

    public Context context(int id) {
        return contexts.get(id);
    }

    /** Adds {@code count} raw events of this weight in all. The empty stack becomes {@link Frame#NO_STACK}. */
    public void add(int stack, int contextId, long weight, long count, long unixNanos) {
        int node = stack == Stacks.ROOT ? stacks.child(stack, Frame.NO_STACK) : stack;
        int known = rows.timed ? 0 : rowNumbers.putIfAbsent(node, contextId, rows.size + 1);
        if (known == 0) {
            rows.append(node, contextId, weight, count, unixNanos);
        } else {
            rows.increase(known - 1, weight, count);
        }
    }

    public void add(List<Frame> rootFirst, Context context, long weight, long count) {
        add(stacks.stack(rootFirst), contextId(context), weight, count, 0);
    }

    /** Makes room for at least this many decimal places, and gives the scale in which weights must now be added. */
    public int scaleTo(int decimals) {
        rows.rescale(decimals);
        return rows.scale;
    }

    public void addAll(Profile other) {
        addAll(other, stacks.copier(other.stacks()));
    }

    /** Adds another profile's rows and provenance, given the way from its nodes to this builder's. */
    public void addAll(Profile other, IntUnaryOperator copy) {
        signal = signal.and(other.signal());
        provenance = provenance.plus(other.provenance());
        long factor = Math.round(Math.pow(10, scaleTo(other.scale()) - other.scale()));
        int[] ids = new int[other.contexts().size()];
        Arrays.fill(ids, -1);
        for (int row = 0; row < other.size(); row++) {
            int context = other.contextId(row);
            if (ids[context] < 0) {
                ids[context] = contextId(other.context(row));
            }
            long weight = factor == 1 ? other.weight(row) : Rows.times(other.weight(row), factor);
            add(copy.applyAsInt(other.stack(row)), ids[context], weight, other.count(row), other.time(row));
        }
    }

    public Profile build() {
        return new Profile(signal, provenance, stacks.build(), List.copyOf(contexts), rows);
    }
}
