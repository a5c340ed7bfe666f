package dev.dwell.core.compare;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Share;
import java.util.List;
import java.util.stream.Collectors;

/** Limits that need no baseline. Several runs are judged together. */
public final class Budgets {
    private Budgets() {}

    /** @param budget such as {@code Json.parse=30%} */
    public static Judgement maxShare(List<Profile> runs, String budget) {
        int equals = budget.lastIndexOf('=');
        if (equals <= 0) {
            throw new BadInputException("'" + budget + "' is not a budget such as Json.parse=30%");
        }
        NamePattern pattern = new NamePattern(budget.substring(0, equals));
        double most = Units.parseShare(budget.substring(equals + 1));
        Profile all = Profile.merge(runs);
        Share share = Share.of(all, pattern, Query.ALL.withLimit(3));
        String matched = share.frames().isEmpty()
                ? "no frame"
                : share.frames().stream().map(Share.Match::name).collect(Collectors.joining(", "))
                        + (share.frameCount() > 3 ? " and " + (share.frameCount() - 3) + " more" : "");
        String reason =
                "'" + pattern + "' (" + matched + ") has " + Units.percent(share.share()) + " of " + share.type();
        return judge(all, share.share() > most, reason, Units.percent(most), share.notes());
    }

    /** @param budget in the profiles' unit, such as {@code 2MB} or {@code 5ms} */
    public static Judgement maxPerOperation(List<Profile> runs, String budget) {
        return max(runs, Basis.OPERATION, budget);
    }

    public static Judgement maxTotal(Profile run, String budget) {
        return max(List.of(run), Basis.RUN, budget);
    }

    private static Judgement max(List<Profile> runs, Basis per, String budget) {
        Profile all = Profile.merge(runs);
        String unit = all.signal().unit();
        double most = Units.parse(budget, unit);
        double each = all.totalWeight() * Basis.choose(per, runs).factor(all);
        return judge(
                all,
                each > most,
                all.signal().type() + " " + per.phrase() + " is " + Units.format(each, unit),
                Units.format(most, unit),
                Judgement.notesOn(runs));
    }

    private static Judgement judge(Profile all, boolean over, String measured, String budget, List<Note> notes) {
        Judgement.Verdict verdict = all.totalWeight() == 0
                ? Judgement.Verdict.INCONCLUSIVE
                : over ? Judgement.Verdict.FAIL : Judgement.Verdict.PASS;
        String reason = all.totalWeight() == 0
                ? "There are no samples to hold to the budget of " + budget + "."
                : measured + ", " + (over ? "over" : "within") + " its budget of " + budget + ".";
        return new Judgement(
                verdict, List.of(reason), all.signal().type(), all.signal().unit(), null, List.of(), notes);
    }
}
