package dev.dwell.core.compare;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** A judgement for a pull request or a build's report. */
public final class JudgementMarkdown {
    private JudgementMarkdown() {}

    public static String of(Judgement judgement) {
        return of("gate", judgement, "");
    }

    public static String of(Proof proof) {
        StringBuilder table = new StringBuilder("\n| | Before | After | Change (90% interval) |\n|---|--:|--:|---|\n");
        proof.measures().forEach(measure -> table.append(row(cells(measure))));
        return of("proof", proof.judgement(), table.toString());
    }

    private static String of(String kind, Judgement judgement, String measures) {
        StringBuilder text = new StringBuilder("### Dwell " + kind + " on " + escape(judgement.type()) + ": "
                + judgement.verdict().name().toLowerCase(Locale.ROOT) + "\n\n");
        judgement
                .reasons()
                .forEach(reason -> text.append("- ").append(escape(reason)).append('\n'));
        text.append(measures);
        if (!judgement.frames().isEmpty()) {
            text.append("\n| Before | After | Evidence | ")
                    .append(framesTitle(judgement))
                    .append(" |\n|--:|--:|---|---|\n");
            judgement.frames().forEach(frame -> text.append(row(cells(judgement, frame))));
        }
        judgement
                .notes()
                .forEach(note ->
                        text.append("\n> ").append(escape(note.message())).append('\n'));
        return text.toString();
    }

    public static String framesTitle(Judgement judgement) {
        return judgement.verdict() == Judgement.Verdict.FAIL ? "Frame to blame" : "Frame that changed";
    }

    public static String[] cells(Judgement judgement, Judgement.Blame frame) {
        Basis per = requireNonNull(judgement.comparison()).per();
        return new String[] {
            per.format(frame.before(), judgement.unit()),
            per.format(frame.after(), judgement.unit()),
            frame.established() ? "clear" : "likely",
            frame.name()
        };
    }

    public static String[] cells(Proof.Measure measure) {
        return new String[] {
            measure.type() + " " + measure.per().phrase(),
            measure.per().format(measure.before(), measure.unit()),
            measure.per().format(measure.after(), measure.unit()),
            measure.change().inWords()
        };
    }

    private static String row(String[] cells) {
        return Arrays.stream(cells).map(JudgementMarkdown::escape).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    /** Names stay text: no markup, table cell, formula, link or mention comes of them. */
    private static String escape(String text) {
        return text.replaceAll("\\p{Cc}", " ")
                .replaceAll("[\\\\`*_\\[\\]<>|#$~&!]", "\\\\$0")
                .replace("@", "@&#8203;")
                .replace("://", ":&#8203;//");
    }
}
