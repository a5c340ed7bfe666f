package dev.dwell.core.compare;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges whether new runs cost more than base runs. The unit of evidence is the JVM run: samples within one run say how
 * exact that run's figure is, and nothing about the next run's.
 *
 * <p>It passes when a growth as large as the tolerance is ruled out. It fails when growth is established, in the total or in
 * a subtree, and is estimated to exceed the tolerance. Otherwise it is inconclusive.
 */
public final class Gate {
    public static final double DEFAULT_TOLERANCE = 0.05;

    /** The chance that a growth as large as the tolerance passes. */
    static final double PASS_ERROR = 0.05;

    /** One-sided normal quantiles: a pass is 95% sure, and a plan succeeds 90% of the time. */
    static final double PASS_Z = 1.645;

    static final double POWER_Z = 1.282;

    private static final int MAX_PLANNED_RUNS = 1000;
    private static final int MAX_BLAMED = 10;

    private final Signal signal;
    private final Basis per;
    private final double tolerance;
    private final int baseRuns;
    private final int newRuns;
    private final AppFrames app;
    private final RunTable table;
    private final List<Profile> program;
    private final List<RunTable.Subtree> subtrees;
    private final boolean exact;
    private final double deviation;
    private final double error;
    private final List<Note> notes = new ArrayList<>();

    private Gate(List<Profile> base, List<Profile> fresh, @Nullable Basis wanted, double tolerance, AppFrames app) {
        List<Profile> all = Stream.concat(base.stream(), fresh.stream()).toList();
        signal = all.stream().map(Profile::signal).reduce(Signal::and).orElseThrow();
        per = Basis.choose(wanted, all);
        this.tolerance = tolerance;
        this.app = app;
        baseRuns = base.size();
        newRuns = fresh.size();
        table = new RunTable(all, baseRuns, per);
        program = table.program();
        subtrees = table.subtrees(program);
        exact = Permutations.allowExactTest(baseRuns, newRuns);
        deviation = exact ? table.total.deviation() : table.total.assuming(table.spread.total());
        error = deviation * Math.sqrt(1.0 / baseRuns + 1.0 / newRuns);
        notes.addAll(per.notes());
        notes.addAll(Diff.mixedSamplers(all));
        notes.addAll(Judgement.notesOn(all));
    }

    /** Each profile is one JVM run, already filtered. With no basis wanted, the best one is chosen. */
    public static Judgement judge(
            List<Profile> base, List<Profile> fresh, @Nullable Basis wanted, double tolerance, AppFrames app) {
        if (base.isEmpty() || fresh.isEmpty()) {
            throw new BadInputException("the gate needs at least one run on each side");
        }
        return new Gate(base, fresh, wanted, tolerance, app).judge();
    }

    private Judgement judge() {
        double estimate = table.total.logRatio();
        double sure = exact ? StudentsT.exceededWith(PASS_ERROR, baseRuns + newRuns - 2) : PASS_Z;
        double limit = Math.log1p(tolerance);
        double critical =
                exact ? Math.max(sure, Permutations.criticalScore(series(), baseRuns, newRuns)) : Spread.ALONE;
        boolean totalKnown = per != Basis.SHARE && table.sampled();
        boolean passes = totalKnown && estimate + sure * error < limit;
        boolean totalGrew =
                totalKnown && estimate > limit && (exact ? table.total.score() : estimate / error) >= critical;
        List<RunTable.Subtree> grown =
                passes || !table.sampled() ? List.of() : grown(exact ? critical : Spread.AMONG_MANY, sure);
        SubtreeGrowth growth = totalGrew ? SubtreeGrowth.NONE : SubtreeGrowth.of(table, program, grown, this::score);
        Judgement.Verdict verdict = passes
                ? Judgement.Verdict.PASS
                : totalGrew || growth.growth() > tolerance ? Judgement.Verdict.FAIL : Judgement.Verdict.INCONCLUSIVE;
        Judgement.Comparison comparison = new Judgement.Comparison(
                per,
                baseRuns,
                newRuns,
                exact ? "permutation" : "assumed-spread",
                table.total.before(),
                table.total.after(),
                Math.expm1(estimate),
                Math.expm1(estimate - sure * error),
                Math.expm1(estimate + sure * error),
                tolerance,
                Math.expm1(deviation),
                Math.max(tolerance, Math.expm1((critical + POWER_Z) * error)),
                verdict == Judgement.Verdict.INCONCLUSIVE && totalKnown ? runsToSettle(estimate, limit) : null);
        List<Judgement.Blame> blamed = verdict == Judgement.Verdict.FAIL ? blame(grown, totalGrew) : List.of();
        List<String> reasons = new ArrayList<>();
        reasons.add(
                totalKnown
                        ? comparison.inWords(signal.type(), signal.unit())
                        : table.sampled()
                                ? "Only shares are known, so the totals cannot be compared; give the numbers of operations."
                                : "A run has no samples, so the totals cannot be compared.");
        reasons.add(
                verdict == Judgement.Verdict.FAIL && !totalGrew
                        ? "The total alone does not settle it, but a subtree grew beyond noise. Measured against the code that did not change, the whole grew by about "
                                + Units.percent(growth.growth()) + ", more than the tolerance of "
                                + Units.percent(tolerance) + "."
                        : comparison.verdictInWords(verdict));
        blamed.stream().limit(3).forEach(frame -> reasons.add(frame.inWords(per, signal.unit())));
        if (totalKnown) {
            reasons.add("With " + baseRuns + " and " + newRuns + " runs and " + (exact ? "a measured" : "an assumed")
                    + " spread of " + Units.percent(comparison.spread())
                    + " between runs, the smallest growth of the total that would reliably fail is "
                    + Units.percent(comparison.detectableChange()) + ".");
        }
        return new Judgement(verdict, reasons, signal.type(), signal.unit(), comparison, blamed, notes);
    }

    /** Everything that the exact test looks at. */
    private List<RunAmounts> series() {
        return Stream.concat(Stream.of(table.total), subtrees.stream().map(RunTable.Subtree::share))
                .toList();
    }

    /** A share also grows when the rest shrinks, so the subtree's own amount must have grown too. */
    private List<RunTable.Subtree> grown(double critical, double sure) {
        return subtrees.stream()
                .filter(subtree ->
                        score(subtree) >= critical && subtree.amount().score() >= sure)
                .sorted(Comparator.comparingDouble(subtree -> -score(subtree)))
                .toList();
    }

    private double score(RunTable.Subtree subtree) {
        return exact ? subtree.share().score() : subtree.amount().scoreAssuming(table.spread.subtree());
    }

    /** The places that hold most of the growth, and the subtree that grew most clearly. Whichever made the failure comes first. */
    private List<Judgement.Blame> blame(List<RunTable.Subtree> grown, boolean totalGrew) {
        Set<String> clear = grown.stream().map(RunTable.Subtree::name).collect(Collectors.toSet());
        List<Judgement.Blame> places = table.places(app).stream()
                .filter(place -> place.after() > place.before())
                .map(place -> new Judgement.Blame(
                        place.name(),
                        place.before(),
                        place.after(),
                        place.established() || clear.contains(place.name())))
                .toList();
        List<Judgement.Blame> subtree = grown.stream()
                .limit(1)
                .map(one -> new Judgement.Blame(
                        one.name(), one.amount().before(), one.amount().after(), true))
                .toList();
        Map<String, Judgement.Blame> byName = new LinkedHashMap<>();
        (totalGrew ? List.of(places, subtree) : List.of(subtree, places))
                .forEach(some -> some.forEach(frame -> byName.putIfAbsent(frame.name(), frame)));
        return byName.values().stream().limit(MAX_BLAMED).toList();
    }

    /** Plans for a pass if the estimate is within the tolerance, taking the true change as none; else for a failure. */
    private int runsToSettle(double estimate, double limit) {
        double spread = baseRuns + newRuns > 4 ? table.total.deviation() : deviation;
        return Math.max(runsFor(estimate, limit, spread * Math.sqrt(2)), Math.min(baseRuns, newRuns) + 1);
    }

    /** @param deviation of the difference between one run and another */
    static int runsFor(double estimate, double limit, double deviation) {
        double needed = estimate > limit ? (Spread.ALONE + POWER_Z) / estimate : (PASS_Z + POWER_Z) / limit;
        return (int) Math.min(MAX_PLANNED_RUNS, Math.ceil(Math.pow(needed * deviation, 2)));
    }
}
