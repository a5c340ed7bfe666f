package dev.dwell.cli.compare;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.compare.Judgement;
import dev.dwell.core.compare.JudgementMarkdown;
import dev.dwell.core.compare.Proof;
import java.util.List;
import java.util.Locale;

/** A judgement for a terminal. */
public final class GateText {
    private GateText() {}

    /** @param measures shown under the reasons */
    public static void print(Judgement judgement, List<Proof.Measure> measures, Terminal terminal) {
        terminal.line(
                judgement.verdict().name(),
                List.of(Terminal.Style.GOOD, Terminal.Style.WARNING, Terminal.Style.BAD)
                        .get(judgement.verdict().ordinal()));
        judgement.reasons().forEach(reason -> terminal.line("  " + reason));
        if (!measures.isEmpty()) {
            terminal.line("");
            Table table = new Table("", ">BEFORE", ">AFTER", "CHANGE (90% INTERVAL)");
            measures.forEach(measure -> table.row(JudgementMarkdown.cells(measure)));
            table.print(terminal);
        }
        if (!judgement.frames().isEmpty()) {
            terminal.line("");
            Table table = new Table(
                    ">BEFORE",
                    ">AFTER",
                    "EVIDENCE",
                    JudgementMarkdown.framesTitle(judgement).toUpperCase(Locale.ROOT));
            judgement.frames().forEach(frame -> table.row(JudgementMarkdown.cells(judgement, frame)));
            table.print(terminal);
        }
    }

    public static int exitStatus(Judgement judgement) {
        return switch (judgement.verdict()) {
            case PASS -> 0;
            case FAIL -> 1;
            case INCONCLUSIVE -> 3;
        };
    }
}
