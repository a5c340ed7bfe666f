package dev.dwell.core.compare;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges whether new runs cost more than base runs. The unit of evidence is the JVM run: samples within one run say how
 * exact that run's figure is, and nothing about the next run's.
 *
 * <p>It passes when a growth as large as the tolerance is ruled out. It fails when growth is established, in the total or in
 * some frame, and is estimated to exceed the tolerance. Otherwise it is inconclusive.
 */
public final class Gate {
    public static final double DEFAULT_TOLERANCE = 0.05;

    /** One-sided normal quantiles: a pass is 95% sure, a failure 99.5%, and a plan succeeds 90% of the time. */
    private static final double PASS_Z = 1.645;

    private static final double FAIL_Z = 2.576;
    private static final double POWER_Z = 1.282;

    /** A frame is one of many, so without an exact test it needs more. */
    private static final double FRAME_Z = 3.5;

    private static final int MAX_PLANNED_RUNS = 1000;

    private final Signal signal;
    private final Basis per;
    private final double tolerance;
    private final int baseRuns;
    private final int newRuns;
    private final RunTable table;
    private final boolean exact;
    private final double deviation;
    private final double error;
    private final double critical;
    private final List<Note> notes = new ArrayList<>();

    private Gate(List<Profile> base, List<Profile> fresh, @Nullable Basis wanted, double tolerance, AppFrames app) {
        List<Profile> all = Stream.concat(base.stream(), fresh.stream()).toList();
        signal = all.stream().map(Profile::signal).reduce(Signal::and).orElseThrow();
        per = Basis.choose(wanted, all);
        this.tolerance = tolerance;
        baseRuns = base.size();
        newRuns = fresh.size();
        table = new RunTable(all, baseRuns, per, app);
        exact = Permutations.allowExactTest(baseRuns, newRuns);
        deviation = exact
                ? table.total.deviation()
                : table.total.assuming(Spread.of(signal).total());
        error = deviation * Math.sqrt(1.0 / baseRuns + 1.0 / newRuns);
        critical = exact ? Permutations.criticalScore(table.series(), baseRuns, newRuns) : FRAME_Z;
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
        double margin = (exact ? studentsT(PASS_Z, baseRuns + newRuns - 2) : PASS_Z) * error;
        double limit = Math.log1p(tolerance);
        boolean totalKnown = per != Basis.SHARE && table.sampled();
        boolean totalGrew = totalKnown
                && estimate > limit
                && (exact ? table.total.score() >= critical : estimate / error >= FAIL_Z);
        Judgement.Verdict verdict = Judgement.Verdict.INCONCLUSIVE;
        if (totalKnown && estimate + margin < limit) {
            verdict = Judgement.Verdict.PASS;
        } else if (totalGrew || netFrameGrowth() > tolerance * table.total.before()) {
            verdict = Judgement.Verdict.FAIL;
        }
        Integer runsToSettle =
                verdict == Judgement.Verdict.INCONCLUSIVE && totalKnown ? runsToSettle(estimate, limit) : null;
        Judgement.Comparison comparison = new Judgement.Comparison(
                per,
                baseRuns,
                newRuns,
                exact ? "permutation" : "assumed-spread",
                table.total.before(),
                table.total.after(),
                Math.expm1(estimate),
                Math.expm1(estimate - margin),
                Math.expm1(estimate + margin),
                tolerance,
                Math.expm1(deviation),
                Math.max(tolerance, Math.expm1(((exact ? critical : FAIL_Z) + POWER_Z) * error)),
                runsToSettle);
        List<Judgement.Blame> blamed = verdict == Judgement.Verdict.FAIL ? blame() : List.of();
        return new Judgement(
                verdict,
                reasons(verdict, comparison, blamed, totalKnown),
                signal.type(),
                signal.unit(),
                comparison,
                blamed,
                notes);
    }

    /** What frames clearly gained, less what others clearly lost: work that only moved is no regression. */
    private double netFrameGrowth() {
        double net = 0;
        for (RunTable.FrameRuns frame : table.frames) {
            if (established(frame) || score(frame.amount()) <= -FRAME_Z) {
                net += frame.growth();
            }
        }
        return net;
    }

    /** A machine's speed moves all frames together, so a share can show what an amount leaves in doubt. */
    private boolean established(RunTable.FrameRuns frame) {
        return frame.growth() > 0 && Math.max(score(frame.amount()), score(frame.share())) >= critical;
    }

    private double score(RunAmounts series) {
        return exact
                ? series.score()
                : series.logRatio()
                        / (series.assuming(Spread.of(signal).frame()) * Math.sqrt(1.0 / baseRuns + 1.0 / newRuns));
    }

    /** The frames that hold a tenth or more of the growth, or that grew beyond doubt. */
    private List<Judgement.Blame> blame() {
        double growth = table.total.after() - table.total.before();
        return table.frames.stream()
                .filter(frame -> established(frame) || (growth > 0 && frame.growth() >= growth / 10))
                .sorted(Comparator.comparing((RunTable.FrameRuns frame) -> !established(frame))
                        .thenComparingDouble(frame -> -frame.growth()))
                .limit(10)
                .map(frame -> new Judgement.Blame(
                        frame.name(), frame.amount().before(), frame.amount().after(), established(frame)))
                .toList();
    }

    /** Plans for a pass if the estimate is within the tolerance, taking the true change as none; else for a failure. */
    private int runsToSettle(double estimate, double limit) {
        double spread = table.total.deviation() > 0 && baseRuns + newRuns > 4 ? table.total.deviation() : deviation;
        double needed = estimate > limit ? (FAIL_Z + POWER_Z) / estimate : (PASS_Z + POWER_Z) / limit;
        double runs = Math.ceil(2 * Math.pow(needed * spread, 2));
        return (int) Math.min(MAX_PLANNED_RUNS, Math.max(runs, Math.min(baseRuns, newRuns) + 1));
    }

    private List<String> reasons(
            Judgement.Verdict verdict, Judgement.Comparison change, List<Judgement.Blame> blamed, boolean totalKnown) {
        List<String> reasons = new ArrayList<>();
        if (totalKnown) {
            reasons.add(signal.type() + " " + per.phrase() + " went from " + format(change.before()) + " to "
                    + format(change.after()) + ": " + Units.change(change.change()) + " (90% interval "
                    + Units.change(change.changeLow()) + " to " + Units.change(change.changeHigh()) + ").");
        } else {
            reasons.add(
                    table.sampled()
                            ? "Only shares are known, so the totals cannot be compared; give the numbers of operations."
                            : "A run has no samples, so the totals cannot be compared.");
        }
        String limit = Units.percent(tolerance);
        reasons.add(
                switch (verdict) {
                    case PASS -> "A growth of " + limit + " or more is ruled out.";
                    case FAIL -> "The growth is beyond both noise and the tolerance of " + limit + ".";
                    case INCONCLUSIVE ->
                        "A growth of " + limit + " is neither shown nor ruled out"
                                + (change.runsToSettle() == null
                                        ? "."
                                        : "; about " + change.runsToSettle() + " runs a side would settle it.");
                });
        blamed.stream()
                .limit(3)
                .forEach(frame -> reasons.add(
                        frame.name() + " went from " + format(frame.before()) + " to " + format(frame.after()) + "."));
        if (totalKnown) {
            reasons.add("With " + baseRuns + " and " + newRuns + " runs and " + (exact ? "a measured" : "an assumed")
                    + " spread of " + Units.percent(change.spread())
                    + " between runs, the smallest growth of the total that would reliably fail is "
                    + Units.percent(change.detectableChange()) + ".");
        }
        return reasons;
    }

    private String format(double amount) {
        return per.format(amount, signal.unit());
    }

    /** The quantile of Student's t that matches a normal one, by the Cornish-Fisher expansion; within 0.5% from 5 degrees up. */
    static double studentsT(double z, int degrees) {
        return z
                + (Math.pow(z, 3) + z) / (4 * degrees)
                + (5 * Math.pow(z, 5) + 16 * Math.pow(z, 3) + 3 * z) / (96.0 * degrees * degrees)
                + (3 * Math.pow(z, 7) + 19 * Math.pow(z, 5) + 17 * Math.pow(z, 3) - 15 * z)
                        / (384 * Math.pow(degrees, 3));
    }
}
