package dev.dwell.cli.report;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.slow.EndpointText;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.answer.Report;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.recording.Summary;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Say what a source holds, and how far it can be trusted.",
        footer = {"", "Examples:", "  dwell summary app.jfr", "  dwell summary recordings/ --json"})
public final class SummaryCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = SourceOptions.FILES)
    private List<String> files = List.of();

    @Mixin
    private SourceOptions source;

    @Override
    public Integer call() throws IOException {
        Summary summary = source.open(files).get(Report.SUMMARY);
        List<Note> notes = new ArrayList<>(summary.notes());
        summary.types()
                .forEach(type -> type.notes()
                        .forEach(note -> notes.add(new Note(note.code(), type.type() + ": " + note.message()))));
        Terminal terminal = new Terminal();
        terminal.show(summary, source.json(), notes, () -> print(summary, terminal));
        return 0;
    }

    private static void print(Summary summary, Terminal terminal) {
        Map<String, String> facts = new LinkedHashMap<>(summary.facts());
        if (summary.start() != null) {
            facts.put("start", summary.start().truncatedTo(ChronoUnit.SECONDS).toString());
        }
        if (summary.durationMs() != null) {
            facts.put("duration", Units.duration(summary.durationMs() * 1e6));
        }
        facts.forEach((name, value) -> terminal.line((name + ":         ").substring(0, 10) + value));
        terminal.line("");
        Table types = new Table(
                "TYPE",
                ">TOTAL",
                ">SAMPLES",
                ">THREADS",
                ">COVERS",
                ">LOST",
                ">FAILED",
                ">TRUNCATED",
                ">BIASED",
                "SOURCE");
        for (Summary.Type type : summary.types()) {
            Trust trust = type.trust();
            types.row(
                    type.type(),
                    TopText.amount(type.total(), type.unit()),
                    Units.count(type.samples()),
                    type.threads() == 0 ? "-" : Units.count(type.threads()),
                    Table.orDash(trust.coverage(), Units::percent),
                    Units.percent(trust.lost()),
                    Units.percent(trust.failed() + trust.noStack()),
                    Units.percent(trust.truncated()),
                    Units.percent(trust.biased()),
                    type.event() + (trust.engines().isEmpty() ? "" : " (" + String.join(", ", trust.engines()) + ")"));
        }
        if (summary.types().isEmpty()) {
            terminal.line("It holds no samples.");
        } else {
            types.print(terminal);
        }
        if (!summary.endpoints().isEmpty()) {
            terminal.line("");
            EndpointText.printTable(summary.endpoints(), terminal);
        }
    }
}
