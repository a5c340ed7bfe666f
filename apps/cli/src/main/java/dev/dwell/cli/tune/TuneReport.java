package dev.dwell.cli.tune;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Units;
import dev.dwell.core.compare.JudgementMarkdown;
import dev.dwell.core.compare.Pairs;
import dev.dwell.core.compare.Proof;
import dev.dwell.core.compare.Trial;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The result of a search.
 *
 * @param flags the best JVM options, in a search of those
 * @param change the gain on fresh runs; null unless there is one
 * @param measures what else those runs showed
 */
record TuneReport(
        boolean improved,
        String summary,
        @Nullable String flags,
        Pairs.@Nullable Change change,
        List<Proof.Measure> measures,
        @Nullable Sides memoryBytes,
        @Nullable Sides pauseNanos,
        List<Attempt> attempts) {
    /** Means of the runs. */
    record Sides(double before, double after) {}

    static TuneReport of(Search.Result result, boolean ofFlags) {
        Proof proof = result.proof();
        Attempt best = result.best();
        if (proof == null || best == null || !result.improved()) {
            String summary = "Nothing better was found in "
                    + Units.count(result.attempts().size(), "round") + "."
                    + (proof == null || best == null
                            ? ""
                            : " Round " + best.round() + " looked better, but fresh runs gave "
                                    + proof.change().inWords() + ", which is no proof.");
            return new TuneReport(false, summary, null, null, List.of(), null, null, result.attempts());
        }
        return new TuneReport(
                true,
                (ofFlags ? "The best options are " + best.variant() : "Round " + best.round() + " is the best")
                        + ". On " + result.after().size() + " fresh pairs of runs, "
                        + proof.judgement().reasons().get(0),
                ofFlags ? best.variant() : null,
                proof.change(),
                proof.measures(),
                sides(result, trial -> trial.peak("memory.rss.bytes")),
                sides(result, trial -> trial.total("gc.pause.nanos")),
                result.attempts());
    }

    private static Sides sides(Search.Result result, ToDoubleFunction<Trial> figure) {
        return new Sides(
                result.before().stream().mapToDouble(figure).average().orElse(0),
                result.after().stream().mapToDouble(figure).average().orElse(0));
    }

    void print(Terminal terminal) {
        Table tried = new Table(">ROUND", "FROM", "CHANGE", "AGAINST IT", "RESULT");
        attempts.forEach(attempt -> tried.row(
                Integer.toString(attempt.round()),
                attempt.parent() == 0 ? "original" : "round " + attempt.parent(),
                attempt.summary(),
                attempt.changeInWords(),
                attempt.inWords()));
        tried.print(terminal);
        terminal.line("");
        terminal.line(summary, improved ? Terminal.Style.GOOD : Terminal.Style.BOLD);
        if (memoryBytes != null && pauseNanos != null) {
            terminal.line("");
            Table table = new Table("", ">BEFORE", ">AFTER", "CHANGE (90% INTERVAL)");
            measures.forEach(measure -> table.row(JudgementMarkdown.cells(measure)));
            table.row(
                    "resident memory, largest reading", Units.size(memoryBytes.before), Units.size(memoryBytes.after));
            table.row("collection pauses per run", Units.duration(pauseNanos.before), Units.duration(pauseNanos.after));
            table.print(terminal);
        }
    }
}
