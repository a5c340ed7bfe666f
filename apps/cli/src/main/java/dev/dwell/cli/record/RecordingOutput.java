package dev.dwell.cli.record;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.output.FlameFile;
import dev.dwell.cli.output.OutputFile;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.report.FlameCommand;
import dev.dwell.cli.report.TopText;
import dev.dwell.cli.source.FileSource;
import dev.dwell.cli.source.Input;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.answer.Report;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.Top;
import dev.dwell.core.request.Counted;
import dev.dwell.formats.RawJfr;
import dev.dwell.formats.batch.DwellBatches;
import dev.dwell.protocol.DwellFile;
import dev.dwell.protocol.v1.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Turns the batches that an agent wrote into the file that the user asked for. */
final class RecordingOutput {
    private static final int TOP_ROWS = 12;

    private final String name;
    private final String extension;

    /** Refuses a name that cannot be written, before anything is recorded. */
    RecordingOutput(String name) throws IOException {
        this.name = name;
        this.extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        if (!List.of("dwell", "jfr", "html", "svg").contains(extension)) {
            throw new BadInputException(
                    "cannot tell a format from '" + name + "': end the name in .dwell, .jfr or .html");
        }
        OutputFile.check(name, List.of());
        if (!Files.isWritable(
                Objects.requireNonNull(Path.of(name).toAbsolutePath().getParent()))) {
            throw new BadInputException("cannot write " + name + ": permission denied");
        }
    }

    /** The sources are {@code .dwell} files, oldest first. */
    void write(List<Path> sources, Terminal terminal) throws IOException {
        if (extension.equals("jfr")) {
            OutputFile.write(
                    name,
                    out -> sources.forEach(
                            source -> new Input(source.toString()).read(bytes -> RawJfr.copy(bytes, out))));
        } else if (extension.equals("dwell")) {
            OutputFile.write(name, out -> {
                out.write(DwellFile.header());
                sources.forEach(
                        source -> new Input(source.toString()).read(bytes -> copy(new DwellBatches(bytes), out)));
            });
        } else {
            Flame flame = Report.FLAME.of(source(sources), limited(FlameCommand.FILE_NODES));
            FlameFile.write(flame, Path.of(name).getFileName().toString(), name);
        }
        terminal.wrote(name);
    }

    /** The heaviest frames, and what else there is to look at. */
    void summarise(List<Path> sources, Set<String> alreadySaid, Terminal terminal) throws IOException {
        FileSource source = source(sources);
        if (source.types(Question.ALL).isEmpty()) {
            terminal.status("There are no samples: the JVM was idle.");
        } else {
            Top top = Report.TOP.of(source, limited(TOP_ROWS));
            terminal.show(
                    top,
                    false,
                    top.notes().stream()
                            .filter(note -> !alreadySaid.contains(note.message()))
                            .toList(),
                    () -> TopText.print(top, terminal));
        }
        summariseRequests(source, terminal);
    }

    /** Says on stderr how many requests were counted, or why none was. */
    void summariseRequests(List<Path> sources, Terminal terminal) throws IOException {
        summariseRequests(source(sources), terminal);
    }

    private void summariseRequests(FileSource source, Terminal terminal) {
        Counted requests = requireNonNull(source.counted(Question.ALL));
        long counted = requests.all();
        int slow = source.slowRequests(Question.ALL, false).items().size();
        terminal.notes(requests.hooks().notes(counted + slow));
        if (counted + slow > 0 && extension.equals("dwell")) {
            terminal.status("Requests counted: " + Units.count(counted) + "; see 'dwell endpoints " + name + "'");
            if (slow > 0) {
                terminal.status("Slow requests: " + Units.count(slow) + "; see 'dwell slow " + name + "'");
            }
        }
    }

    private static FileSource source(List<Path> sources) {
        return new FileSource(sources.stream().map(Path::toString).toList(), List.of());
    }

    private static Question limited(int most) {
        return Question.ALL.with(Query.ALL.withLimit(most));
    }

    private static boolean copy(DwellBatches batches, OutputStream out) throws IOException {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
            out.write(DwellFile.record(batch.toByteArray()));
        }
        return true;
    }
}
