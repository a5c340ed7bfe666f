package dev.dwell.core.answer;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.compare.Basis;
import dev.dwell.core.compare.Budgets;
import dev.dwell.core.compare.Diff;
import dev.dwell.core.compare.Gate;
import dev.dwell.core.compare.Judgement;
import dev.dwell.core.counters.Correlation;
import dev.dwell.core.profile.AgentWork;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Top;
import dev.dwell.core.source.Detail;
import dev.dwell.core.source.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answers that set profiles against each other. The question selects the later side, and its base the earlier. */
record Comparisons(Source source) {
    private static final List<String> SUSPECTS = List.of(
            "cache-misses",
            "LLC-load-misses",
            "L1-dcache-load-misses",
            "dTLB-load-misses",
            "branch-misses",
            "page-faults",
            "context-switches");
    private static final List<String> TIMES = List.of("cycles", Signal.CPU);

    private record Sides(List<Profile> before, List<Profile> after, Query query) {}

    Diff diff(Question question) {
        Grouping by = Reports.grouping(question);
        Basis basis = basis(question);
        Sides sides = pair(question, Detail.of(by));
        return Diff.of(
                sides.before.get(0),
                sides.after.get(0),
                basis,
                sides.query,
                by,
                Top.Order.parse(question.get("sort", "self")));
    }

    Flame flame(Question question) {
        Basis basis = basis(question);
        Sides sides = pair(question, Detail.STACKS);
        return Diff.flame(sides.before.get(0), sides.after.get(0), basis, sides.query, Reports.view(question));
    }

    private Sides pair(Question question, Detail detail) {
        List<String> counts = listed(question, "ops");
        if (counts.size() == 1) {
            throw new BadInputException("ops takes two counts, such as 105,384");
        }
        Sides sides = sides(question, side -> List.of(source.samples(side, detail.withOperations())));
        if (!source.isFiles()) {
            Diff.requireSamples(sides.before.get(0), sides.after.get(0));
        }
        List<Profile> both = stated(List.of(sides.before.get(0), sides.after.get(0)), counts, "ops");
        return new Sides(both.subList(0, 1), both.subList(1, 2), sides.query);
    }

    /** With budgets and no base, the runs are held to the budgets alone. */
    Judgement gate(Question question) {
        Basis basis = basis(question);
        double tolerance = question.get("tolerance").isEmpty()
                ? Gate.DEFAULT_TOLERANCE
                : Units.parseShare(question.get("tolerance"));
        List<String> shares = question.all("max-share");
        List<String> perOperation = question.all("max-per-op");
        Sides runs = question.hasBase() || (shares.isEmpty() && perOperation.isEmpty())
                ? sides(question, source::runs)
                : joined(question, List.of(), source.runs(question));
        List<String> baseCounts = listed(question, "base-ops");
        List<String> newCounts = listed(question, "new-ops");
        List<Profile> before = stated(runs.before, baseCounts, "base-ops");
        List<Profile> after = stated(runs.after, newCounts, "new-ops");
        List<Judgement> parts = new ArrayList<>();
        if (!before.isEmpty()) {
            boolean counted = !baseCounts.isEmpty() || !newCounts.isEmpty();
            parts.add(Gate.judge(
                    before, after, basis == null && counted ? Basis.OPERATION : basis, tolerance, runs.query.app()));
        }
        shares.forEach(budget -> parts.add(Budgets.maxShare(after, budget)));
        perOperation.forEach(budget -> parts.add(Budgets.maxPerOperation(after, budget)));
        return parts.stream().reduce(Judgement::and).orElseThrow();
    }

    /** The event is the base's, if there is one. */
    Correlation correlate(Question question) {
        List<String> types = listed(question, "types");
        if (!types.isEmpty() && types.size() != 2) {
            throw new BadInputException("types takes two, such as cache-misses,cycles");
        }
        Grouping by = Reports.grouping(question);
        Question first = question.hasBase() ? question.base() : question;
        List<String> held = source.types(first);
        if (!question.hasBase()
                && types.isEmpty()
                && (Collections.disjoint(held, SUSPECTS) || Collections.disjoint(held, TIMES))) {
            throw new BadInputException(
                    "the source has " + (held.isEmpty() ? "no samples" : String.join(", ", held))
                            + ", not an event and time: record with -e cycles,cache-misses, or without hardware counters -e cpu,page-faults; or choose with --types");
        }
        Source.Samples event =
                source.samples(types.isEmpty() ? usual(first, SUSPECTS) : first.withType(types.get(0)), Detail.of(by));
        Source.Samples time = source.samples(
                types.isEmpty() ? usual(question, TIMES) : question.withType(types.get(1)), Detail.of(by));
        return Correlation.of(
                event.profile(),
                time.profile(),
                Reports.withApp(question, event.app().plus(time.app())),
                by);
    }

    private Question usual(Question question, List<String> preferred) {
        return preferred.stream()
                .filter(source.types(question)::contains)
                .findFirst()
                .map(question::orType)
                .orElse(question);
    }

    /** Without a type in the question, one side's default is the other's too. */
    private Sides sides(Question question, Function<Question, List<Source.Samples>> read) {
        Question base = question.base();
        List<Source.Samples> first = read.apply(source.isFiles() ? base : question);
        List<Source.Samples> second = read.apply((source.isFiles() ? question : base)
                .orType(first.get(0).profile().signal().type()));
        return source.isFiles() ? joined(question, first, second) : joined(question, second, first);
    }

    private static Sides joined(Question question, List<Source.Samples> before, List<Source.Samples> after) {
        AppFrames app = Stream.concat(before.stream(), after.stream())
                .map(Source.Samples::app)
                .reduce(AppFrames.DEFAULT, AppFrames::plus);
        return new Sides(
                before.stream()
                        .map(side -> AgentWork.removeFrom(side.profile()))
                        .toList(),
                after.stream().map(side -> AgentWork.removeFrom(side.profile())).toList(),
                Reports.withApp(question, app));
    }

    private static @Nullable Basis basis(Question question) {
        return question.get("per").isEmpty() ? null : Basis.parse(question.get("per"));
    }

    private static List<String> listed(Question question, String name) {
        return question.get(name).isEmpty()
                ? List.of()
                : List.of(question.get(name).split(",", -1));
    }

    /** The runs with the numbers of operations that the user stated, if any. One count serves all runs. */
    private static List<Profile> stated(List<Profile> runs, List<String> counts, String name) {
        if (counts.isEmpty()) {
            return runs;
        }
        if (counts.size() != 1 && counts.size() != runs.size()) {
            throw new BadInputException(name + " has " + counts.size() + " counts for " + runs.size()
                    + (runs.size() == 1 ? " run" : " runs"));
        }
        List<Profile> counted = new ArrayList<>();
        for (Profile run : runs) {
            String count = counts.get(counted.size() % counts.size()).strip();
            if (!count.matches("0*[1-9]\\d{0,17}")) {
                throw new BadInputException(name + " takes whole numbers above 0, not '" + count + "'");
            }
            counted.add(run.with(run.provenance().withOperations(Long.parseLong(count))));
        }
        return counted;
    }
}
