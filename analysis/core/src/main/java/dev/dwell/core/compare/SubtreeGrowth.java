package dev.dwell.core.compare;

import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Growth that the total cannot show, because the machine's speed moves the whole of a run. It is measured against the
 * part of the program that did not change, so work that only moved between methods comes to nothing.
 *
 * @param grown the subtrees that grew beyond noise, the clearest first
 * @param growth of the total, as a fraction
 */
record SubtreeGrowth(List<RunTable.Subtree> grown, double growth) {
    static final SubtreeGrowth NONE = new SubtreeGrowth(List.of(), 0);

    /** With less than this share of the program unchanged, there is nothing to measure against. */
    private static final double LEAST_UNCHANGED = 0.15;

    private static final int MAX_CHANGED = 12;

    /** @param score a subtree's growth in standard errors */
    static SubtreeGrowth of(
            RunTable table,
            List<Profile> program,
            List<RunTable.Subtree> grown,
            ToDoubleFunction<RunTable.Subtree> score) {
        if (grown.isEmpty()) {
            return NONE;
        }
        List<Profile> unchanged = program;
        List<RunTable.Subtree> changed = grown;
        for (int round = 0; !changed.isEmpty(); round++) {
            // When one share falls, others rise. The subtree whose amount changed most is the one that moved.
            String name = Collections.max(
                            changed,
                            Comparator.comparingDouble(
                                    subtree -> Math.abs(subtree.amount().logRatio())))
                    .name();
            unchanged = unchanged.stream().map(run -> without(run, name)).toList();
            if (round == MAX_CHANGED || shares(program, unchanged).anyMatch(share -> share < LEAST_UNCHANGED)) {
                return NONE;
            }
            changed = table.subtrees(unchanged).stream()
                    .filter(subtree -> Math.abs(score.applyAsDouble(subtree)) > Spread.AMONG_MANY)
                    .toList();
        }
        double logRatio = RunAmounts.of(shares(program, unchanged).toArray(), table.baseRuns, Double.MIN_NORMAL, 0)
                .logRatio();
        double programShare =
                shares(table.runs, program).limit(table.baseRuns).average().orElse(1);
        return new SubtreeGrowth(grown, Math.expm1(-logRatio) * programShare);
    }

    private static DoubleStream shares(List<Profile> wholes, List<Profile> parts) {
        return IntStream.range(0, wholes.size())
                .mapToDouble(run -> wholes.get(run).share(parts.get(run).totalWeight()));
    }

    private static Profile without(Profile run, String name) {
        int[] found = run.stacks().nearest(frame -> frame.name().equals(name));
        return run.where(row -> found[run.stack(row)] == Stacks.ROOT);
    }
}
