package dev.dwell.cli.compare;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Note;
import dev.dwell.core.compare.Basis;
import dev.dwell.core.compare.Judgement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A gate's judgement for a terminal or a pull request. */
final class GateText {
    private GateText() {}

    static void print(Judgement judgement, Terminal terminal) {
        terminal.line(
                judgement.verdict().name(),
                List.of(Terminal.Style.GOOD, Terminal.Style.WARNING, Terminal.Style.BAD)
                        .get(judgement.verdict().ordinal()));
        judgement.reasons().forEach(reason -> terminal.line("  " + reason));
        if (!judgement.frames().isEmpty()) {
            terminal.line("");
            Table table = new Table(">BEFORE", ">AFTER", "EVIDENCE", "FRAME TO BLAME");
            judgement.frames().forEach(frame -> table.row(cells(judgement, frame)));
            table.print(terminal);
        }
    }

    static void printMarkdown(Judgement judgement, Terminal terminal) {
        terminal.line("### Dwell gate on " + escape(judgement.type()) + ": "
                + judgement.verdict().name().toLowerCase(Locale.ROOT));
        terminal.line("");
        judgement.reasons().forEach(reason -> terminal.line("- " + escape(reason)));
        if (!judgement.frames().isEmpty()) {
            terminal.lines("\n| Before | After | Evidence | Frame to blame |\n|--:|--:|---|---|\n");
            judgement
                    .frames()
                    .forEach(frame -> terminal.line(Arrays.stream(cells(judgement, frame))
                            .map(GateText::escape)
                            .collect(Collectors.joining(" | ", "| ", " |"))));
        }
        for (Note note : judgement.notes()) {
            terminal.line("");
            terminal.line("> " + escape(note.message()));
        }
    }

    private static String[] cells(Judgement judgement, Judgement.Blame frame) {
        Basis per = requireNonNull(judgement.comparison()).per();
        return new String[] {
            per.format(frame.before(), judgement.unit()),
            per.format(frame.after(), judgement.unit()),
            frame.established() ? "clear" : "likely",
            frame.name()
        };
    }

    /** Names stay text: no markup, table cell, formula, link or mention comes of them. */
    private static String escape(String text) {
        return text.replaceAll("[\\\\`*_\\[\\]<>|#$~&!]", "\\\\$0")
                .replace("@", "@&#8203;")
                .replace("://", ":&#8203;//");
    }
}
