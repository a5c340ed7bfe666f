package dev.dwell.core.compare;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.report.FrameWeights;
import dev.dwell.core.report.Grouping;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The total and each frame's amount in every run. Weight is charged to the nearest application frame, which stays put when
 * the JIT inlines differently from run to run.
 */
final class RunTable {
    /** A frame that is below this share on both sides cannot matter, and would only dilute the test. */
    private static final double LEAST_SHARE = 0.01;

    record FrameRuns(String name, RunAmounts amount, RunAmounts share) {
        double growth() {
            return amount.after() - amount.before();
        }
    }

    final RunAmounts total;
    final List<FrameRuns> frames = new ArrayList<>();
    private final boolean sampled;

    RunTable(List<Profile> runs, int baseRuns, Basis per, AppFrames app) {
        double[] totals = runs.stream()
                .mapToDouble(run -> run.totalWeight() * per.factor(run))
                .toArray();
        sampled = Arrays.stream(totals).allMatch(amount -> amount > 0);
        double samples =
                Math.max(1, runs.stream().mapToDouble(Profile::totalCount).sum());
        double resolution = Math.max(Double.MIN_NORMAL, Arrays.stream(totals).sum() / samples);
        total = new RunAmounts(totals, baseRuns, resolution);
        Map<String, double[]> shares = new TreeMap<>();
        for (int run = 0; run < runs.size(); run++) {
            for (FrameWeights.Entry entry : FrameWeights.of(Grouping.byOwnerOrLeaf(runs.get(run), app))) {
                shares.computeIfAbsent(entry.name(), name -> new double[runs.size()])[run] =
                        runs.get(run).share(entry.self());
            }
        }
        shares.forEach((name, own) -> {
            RunAmounts share = new RunAmounts(own, baseRuns, runs.size() / samples);
            if (Math.max(share.before(), share.after()) >= LEAST_SHARE) {
                double[] amounts = IntStream.range(0, own.length)
                        .mapToDouble(run -> own[run] * totals[run])
                        .toArray();
                frames.add(new FrameRuns(name, new RunAmounts(amounts, baseRuns, resolution), share));
            }
        });
    }

    /** Whether every run has samples. */
    boolean sampled() {
        return sampled;
    }

    /** Everything that the gate tests. */
    List<RunAmounts> series() {
        return Stream.concat(Stream.of(total), frames.stream().flatMap(frame -> Stream.of(frame.amount, frame.share)))
                .toList();
    }
}
