package dev.dwell.cli.report;

import dev.dwell.cli.output.OutputFile;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Input;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.cli.source.StackedSourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.source.Detail;
import dev.dwell.formats.Export;
import dev.dwell.formats.RawJfr;
import dev.dwell.formats.collapsed.CollapsedWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Write a profile in another format, after any filters.",
        footer = {
            "",
            "The format comes from the output's name:",
            "  collapsed    .collapsed .folded .txt, or - for stdout",
            "  pprof        .pb.gz .pprof .pb .prof",
            "  otlp         .otlp",
            "  speedscope   .speedscope.json .json",
            "  jfr          .jfr: the raw JFR inside .dwell files, unfiltered",
            "",
            "Examples:",
            "  dwell convert app.jfr --type alloc -o alloc.pb.gz",
            "  dwell convert app.jfr --thread http- --samples -o app.collapsed",
            "  dwell convert app.dwell -o app.jfr"
        })
public final class ConvertCommand implements Callable<Integer> {
    private static final String JFR = "jfr";

    private record Written(
            String output, String format, String type, String unit, Number total, long samples, List<Note> notes) {}

    @Parameters(paramLabel = "FILE", description = SourceOptions.FILES)
    private List<String> files = List.of();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            required = true,
            description = "The file to write.")
    private String output;

    @Option(names = "--format", paramLabel = "NAME", description = "The format, where the name does not say it.")
    private @Nullable String format;

    @Option(names = "--samples", description = "In collapsed stacks, write counts of samples instead of weights.")
    private boolean samples;

    @Mixin
    private StackedSourceOptions source;

    @Override
    public Integer call() throws IOException {
        OutputFile.check(output, files);
        String name = format == null ? formatOf(output.toLowerCase(Locale.ROOT)) : format;
        Terminal terminal = new Terminal();
        if (name.equals(JFR)) {
            return extractJfr(terminal);
        }
        Export export = Export.parse(name);
        if (samples && export != Export.COLLAPSED) {
            throw new BadInputException("--samples applies only to collapsed stacks");
        }
        boolean detailed = export == Export.PPROF || export == Export.OTLP;
        Profile profile = source.open(files).profile(detailed ? Detail.ALL : Detail.STACKS);
        OutputFile.write(output, out -> {
            if (export == Export.COLLAPSED && output.endsWith(".gz")) {
                GZIPOutputStream gzip = new GZIPOutputStream(out, 1 << 16);
                CollapsedWriter.write(profile.withoutLines(), samples, gzip);
                gzip.finish();
            } else if (samples) {
                CollapsedWriter.write(profile.withoutLines(), true, out);
            } else {
                export.write(profile, out);
            }
        });
        terminal.wrote(output);
        Signal signal = profile.signal();
        Written written = new Written(
                output,
                name,
                signal.type(),
                signal.unit(),
                profile.amount(profile.totalWeight()),
                profile.totalCount(),
                Trust.notesOn(profile));
        terminal.show(written, source.json() && !output.equals("-"), written.notes, () -> {});
        return 0;
    }

    private static String formatOf(String name) {
        for (Export export : Export.values()) {
            for (String extension : export.extensions()) {
                if (name.endsWith(extension)
                        || (export == Export.COLLAPSED && (name.equals("-") || name.endsWith(extension + ".gz")))
                        || (export == Export.PPROF && name.endsWith(extension + ".gz"))) {
                    return export.name().toLowerCase(Locale.ROOT);
                }
            }
        }
        if (name.endsWith(".jfr")) {
            return JFR;
        }
        String hint = name.endsWith(".html") || name.endsWith(".svg")
                ? "'dwell flame' draws those"
                : "end it in .collapsed, .pb.gz, .otlp, .speedscope.json or .jfr, or give --format";
        throw new BadInputException("cannot tell a format from '" + name + "': " + hint);
    }

    private int extractJfr(Terminal terminal) throws IOException {
        if (source.open(files).server() != null || source.filters()) {
            throw new BadInputException(
                    "raw JFR is copied whole from .dwell or JFR files; it cannot be filtered or stacked, or read from a server");
        }
        List<Note> notes = new ArrayList<>();
        OutputFile.write(output, out -> {
            for (String name : files) {
                for (Input file : new Input(name).files()) {
                    notes.addAll(file.read(bytes -> RawJfr.copy(bytes, out)));
                }
            }
        });
        terminal.wrote(output);
        terminal.show(
                Map.of("output", output, "format", JFR, "notes", notes),
                source.json() && !output.equals("-"),
                notes,
                () -> {});
        return 0;
    }
}
