package dev.dwell.core.compare;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The exact test. If nothing changed, any way of calling some runs "new" is as likely as the real one. Taking the highest
 * score of all series under each way keeps the chance of any false alarm, over all frames together, at {@link #ALPHA}.
 */
final class Permutations {
    static final double ALPHA = 0.005;

    /** Up to this many ways are all tried; beyond it, this many seeded random ones. */
    private static final int MAX_WAYS = 13_000;

    private Permutations() {}

    /** Five runs a side give 252 ways, the fewest equal sides that can reach the level. */
    static boolean allowExactTest(int baseRuns, int newRuns) {
        return Math.min(baseRuns, newRuns) >= 3 && ways(baseRuns, newRuns) >= 1 / ALPHA;
    }

    private static double ways(int baseRuns, int newRuns) {
        double ways = 1;
        for (int i = 1; i <= newRuns; i++) {
            ways = ways * (baseRuns + i) / i;
        }
        return ways;
    }

    /** The score that at most {@link #ALPHA} of the ways reach. */
    static double criticalScore(List<RunAmounts> all, int baseRuns, int newRuns) {
        boolean complete = ways(baseRuns, newRuns) <= MAX_WAYS;
        double[] highest = new double[complete ? (int) Math.round(ways(baseRuns, newRuns)) : MAX_WAYS];
        boolean[] marked = new boolean[baseRuns + newRuns];
        Arrays.fill(marked, 0, newRuns, true);
        SplittableRandom random = new SplittableRandom(1);
        for (int way = 0; way < highest.length; way++) {
            if (!complete) {
                shuffle(marked, random);
            } else if (way > 0) {
                advance(marked);
            }
            highest[way] = all.stream()
                    .mapToDouble(series -> series.score(marked))
                    .max()
                    .orElseThrow();
        }
        int reaching = (int) (ALPHA * highest.length);
        if (reaching == 1 && baseRuns == newRuns) {
            // The first way swaps the sides. When one share really grows, a large one beside it falls as clearly,
            // and would take the only place. Leaving this way out raises the level to at most 2 in 252.
            highest[0] = Double.NEGATIVE_INFINITY;
        }
        Arrays.sort(highest);
        return Math.nextUp(highest[highest.length - 1 - reaching]);
    }

    /** Moves the first mark that can move one place on, and the marks before it back to the start. */
    private static void advance(boolean[] marked) {
        int packed = 0;
        for (int at = 0; ; at++) {
            if (marked[at]) {
                marked[at] = false;
                if (!marked[at + 1]) {
                    marked[at + 1] = true;
                    Arrays.fill(marked, 0, packed, true);
                    return;
                }
                packed++;
            }
        }
    }

    private static void shuffle(boolean[] marked, SplittableRandom random) {
        for (int at = marked.length - 1; at > 0; at--) {
            int other = random.nextInt(at + 1);
            boolean moved = marked[at];
            marked[at] = marked[other];
            marked[other] = moved;
        }
    }
}
