package dev.dwell.core.compare;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Inline;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What pairs of runs show of a change.
 *
 * @param change of the type that was judged
 * @param measures that type, and beside it CPU time, allocation and elapsed time
 */
public record Proof(@Inline Judgement judgement, Pairs.Change change, Outcome outcome, List<Measure> measures) {
    public enum Outcome {
        CHEAPER,
        /** By more than the tolerance. */
        DEARER,
        /** A change as large as the tolerance is ruled out both ways. */
        UNCHANGED,
        UNSETTLED
    }

    public record Measure(String type, String unit, Basis per, double before, double after, Pairs.Change change) {}

    /** What is asked of the runs. */
    public record Rules(String type, @Nullable Basis per, double tolerance, Pairs pairs) {}

    /** @param base and {@code fresh} have one trial for each pair */
    public static Proof of(List<Trial> base, List<Trial> fresh, Rules rules) {
        List<Trial> all = Stream.concat(base.stream(), fresh.stream()).toList();
        int pairs = base.size();
        List<Profile> judged =
                all.stream().map(trial -> trial.profile(rules.type)).toList();
        Basis per = Basis.choose(rules.per, judged);
        per = rules.per == null && per != Basis.OPERATION ? Basis.RUN : per;
        Map<String, Measure> measures = new LinkedHashMap<>();
        Map<String, Pairs.Look> looks = new HashMap<>();
        for (String type : new LinkedHashSet<>(List.of(Signal.CPU, Signal.ALLOC, Trial.ELAPSED, rules.type))) {
            double[] amounts = amounts(all, type, per);
            double[] before = Arrays.copyOfRange(amounts, 0, pairs);
            double[] after = Arrays.copyOfRange(amounts, pairs, 2 * pairs);
            if (Arrays.stream(amounts).allMatch(amount -> amount > 0)) {
                Pairs.Look look =
                        type.equals(rules.type) ? rules.pairs.look(before, after) : rules.pairs.beside(before, after);
                looks.put(type, look);
                measures.put(
                        type,
                        new Measure(
                                type,
                                all.get(0).profile(type).signal().unit(),
                                per,
                                geometricMean(before),
                                geometricMean(after),
                                look.change()));
            }
        }
        Measure measure = measures.get(rules.type);
        Pairs.Look look = looks.get(rules.type);
        if (measure == null || look == null) {
            throw new BadInputException(
                    "a run has no " + rules.type + " samples, so there is nothing to compare; give it more work");
        }
        Outcome outcome = outcome(look, rules.tolerance);
        AppFrames app = all.stream().map(trial -> trial.recording().app()).reduce(AppFrames.DEFAULT, AppFrames::plus);
        List<Judgement.Blame> places = look.sign() == 0 || rules.type.equals(Trial.ELAPSED)
                ? List.of()
                : new RunTable(judged, pairs, per).places(app);
        return new Proof(
                judge(measure, look, outcome, pairs, rules.tolerance, places, Judgement.notesOn(judged)),
                look.change(),
                outcome,
                List.copyOf(measures.values()));
    }

    private static double[] amounts(List<Trial> trials, String type, Basis per) {
        return trials.stream()
                .mapToDouble(trial -> {
                    Profile profile = trial.profile(type);
                    return (type.equals(Trial.ELAPSED) ? trial.elapsedNanos() : profile.totalWeight())
                            * per.factor(profile);
                })
                .toArray();
    }

    /** So that the two means have the ratio that is estimated. */
    private static double geometricMean(double[] amounts) {
        return Math.exp(Arrays.stream(amounts).map(Math::log).average().orElseThrow());
    }

    static Outcome outcome(Pairs.Look look, double tolerance) {
        Pairs.Change change = look.change();
        if (look.sign() < 0) {
            return Outcome.CHEAPER;
        }
        if (look.sign() > 0 && change.estimate() > tolerance) {
            return Outcome.DEARER;
        }
        return change.high() < tolerance && change.low() > -tolerance ? Outcome.UNCHANGED : Outcome.UNSETTLED;
    }

    private static Judgement judge(
            Measure measure,
            Pairs.Look look,
            Outcome outcome,
            int pairs,
            double tolerance,
            List<Judgement.Blame> places,
            List<Note> notes) {
        Pairs.Change change = look.change();
        Judgement.Verdict verdict = outcome == Outcome.DEARER
                ? Judgement.Verdict.FAIL
                : change.high() < tolerance ? Judgement.Verdict.PASS : Judgement.Verdict.INCONCLUSIVE;
        int planned = Math.max(
                pairs + 1, Gate.runsFor(Math.log1p(change.estimate()), Math.log1p(tolerance), look.deviation()));
        Judgement.Comparison comparison = new Judgement.Comparison(
                measure.per,
                pairs,
                pairs,
                "paired-sequential",
                measure.before,
                measure.after,
                change.estimate(),
                change.low(),
                change.high(),
                tolerance,
                Math.expm1(look.deviation() / Math.sqrt(2)),
                Math.max(tolerance, look.detectable()),
                verdict == Judgement.Verdict.INCONCLUSIVE && pairs >= Pairs.FEWEST ? planned : null);
        List<String> reasons = new ArrayList<>();
        if (pairs < Pairs.FEWEST) {
            reasons.add("There was time for only " + Units.count(pairs, "pair") + " of runs, and " + Pairs.FEWEST
                    + " are the fewest that show anything.");
        } else {
            reasons.add(comparison.inWords(measure.type, measure.unit));
            reasons.add(switch (outcome) {
                        case CHEAPER -> "The new build is cheaper, beyond noise.";
                        case UNCHANGED ->
                            "A change of " + Units.percent(tolerance) + " or more is ruled out, both ways.";
                        case DEARER, UNSETTLED -> comparison.verdictInWords(verdict);
                    }
                    + (look.sign() == 0 && change.high() < 0
                            ? " A gain is likely, but a proof must be 99.5% sure."
                            : ""));
            reasons.add("It took " + Units.count(pairs, "pair") + " of runs.");
        }
        return new Judgement(verdict, reasons, measure.type, measure.unit, comparison, places, notes);
    }
}
