package dev.dwell.core.compare;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.report.FrameWeights;
import dev.dwell.core.report.Grouping;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The total of every run, and the amount under each method. The JIT moves time between a method and what it inlines, but seldom out of a large subtree. */
final class RunTable {
    /** A subtree whose share changes by less than this cannot matter, and would only dilute the test. */
    private static final double LEAST_SHARE = 0.025;

    /** Standard errors. Below this, a frame's change may be no more than a few samples that fell elsewhere. */
    private static final double LIKELY = 2;

    /** @param amount and {@code share} are of the method with all that it calls */
    record Subtree(String name, RunAmounts amount, RunAmounts share) {}

    final List<Profile> runs;
    final int baseRuns;
    final Basis per;
    final Spread spread;
    final RunAmounts total;

    private final double resolution;

    RunTable(List<Profile> runs, int baseRuns, Basis per) {
        this.runs = runs;
        this.baseRuns = baseRuns;
        this.per = per;
        spread = Spread.of(runs.get(0).signal().type());
        double[] totals = totals(runs);
        double samples =
                Math.max(1, runs.stream().mapToDouble(Profile::totalCount).sum());
        resolution = Math.max(Double.MIN_NORMAL, Arrays.stream(totals).sum() / samples);
        total = RunAmounts.of(
                totals, baseRuns, runs.stream().allMatch(RunProfile::isCounted) ? Double.MIN_NORMAL : resolution, 0);
    }

    /** Whether every run has samples. */
    boolean sampled() {
        return runs.stream().allMatch(run -> run.totalWeight() > 0);
    }

    /** @param parts some rows of each run */
    double[] totals(List<Profile> parts) {
        return IntStream.range(0, runs.size())
                .mapToDouble(run -> parts.get(run).totalWeight() * per.factor(runs.get(run)))
                .toArray();
    }

    /** An amount that belongs to one method, and so may be moved by the JIT. */
    RunAmounts ofMethod(double[] amounts) {
        return RunAmounts.of(amounts, baseRuns, resolution, spread.movable() * (total.before() + total.after()) / 2);
    }

    /** The runs without the JVM's own threads, whose share is not the program's doing. */
    List<Profile> program() {
        List<Profile> java = runs.stream()
                .map(run -> run.holding(frame -> frame.kind() == Frame.Kind.JAVA))
                .toList();
        return java.stream().allMatch(run -> run.size() > 0) ? java : runs;
    }

    /** Of methods that have the same samples in every run, only the innermost is listed. */
    List<Subtree> subtrees(List<Profile> parts) {
        Map<String, double[]> shares = new TreeMap<>();
        Map<String, Integer> depths = new HashMap<>();
        for (int run = 0; run < parts.size(); run++) {
            Profile part = parts.get(run);
            for (FrameWeights.Entry entry : FrameWeights.of(part)) {
                if (entry.frame().kind() != Frame.Kind.SYNTHETIC && !AppFrames.isGenerated(entry.name())) {
                    shares.computeIfAbsent(entry.name(), name -> new double[parts.size()])[run] =
                            part.share(entry.total());
                }
            }
            addDepths(part.stacks(), depths);
        }
        shares.values().removeIf(own -> Arrays.stream(own).max().orElse(0) < LEAST_SHARE);
        double[] totals = totals(parts);
        double oneSample = parts.size()
                / Math.max(1, parts.stream().mapToDouble(Profile::totalCount).sum());
        Set<List<Double>> seen = new HashSet<>();
        List<Subtree> subtrees = new ArrayList<>();
        shares.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> -depths.getOrDefault(entry.getKey(), 0)))
                .forEachOrdered(entry -> {
                    double[] own = entry.getValue();
                    if (seen.add(Arrays.stream(own).boxed().toList())) {
                        subtrees.add(new Subtree(
                                entry.getKey(),
                                ofMethod(IntStream.range(0, own.length)
                                        .mapToDouble(run -> own[run] * totals[run])
                                        .toArray()),
                                RunAmounts.ofShares(own, baseRuns, oneSample, spread.movable(), LEAST_SHARE)));
                    }
                });
        return subtrees;
    }

    private static void addDepths(Stacks stacks, Map<String, Integer> depths) {
        int[] ofNode = new int[stacks.size()];
        int[] ofFrame = new int[stacks.frames().size()];
        for (int node = 1; node < stacks.size(); node++) {
            ofNode[node] = ofNode[stacks.parent(node)] + 1;
            ofFrame[stacks.frameId(node)] = Math.max(ofFrame[stacks.frameId(node)], ofNode[node]);
        }
        for (int id = 0; id < ofFrame.length; id++) {
            depths.merge(stacks.frames().get(id).name(), ofFrame[id], Math::max);
        }
    }

    /** The application's frames that hold a tenth or more of the total's change, the largest first. They explain it, and prove nothing. */
    List<Judgement.Blame> places(AppFrames app) {
        Map<String, double[]> amounts = new TreeMap<>();
        for (int run = 0; run < runs.size(); run++) {
            double factor = per.factor(runs.get(run));
            for (FrameWeights.Entry entry : FrameWeights.of(Grouping.byOwnerOrLeaf(runs.get(run), app))) {
                amounts.computeIfAbsent(entry.name(), name -> new double[runs.size()])[run] = entry.self() * factor;
            }
        }
        double change = total.after() - total.before();
        return amounts.entrySet().stream()
                .map(entry -> Map.entry(entry.getKey(), ofMethod(entry.getValue())))
                .filter(entry -> Math.abs(entry.getValue().score()) >= LIKELY)
                .map(entry -> {
                    RunAmounts own = entry.getValue();
                    return new Judgement.Blame(
                            entry.getKey(),
                            own.before(),
                            own.after(),
                            Math.abs(own.scoreAssuming(spread.subtree())) > Spread.AMONG_MANY);
                })
                .filter(place -> change != 0 && (place.after() - place.before()) / change >= 0.1)
                .sorted(Comparator.comparingDouble(place -> -Math.abs(place.after() - place.before())))
                .toList();
    }
}
