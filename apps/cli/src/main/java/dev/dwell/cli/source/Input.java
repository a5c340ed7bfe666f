package dev.dwell.cli.source;

import dev.dwell.cli.output.IoErrors;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ReadOptions;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One file that the user named, or stdin. Whatever goes wrong while it is read is reported under its name. */
public record Input(String name) {
    private static final int MAX_FOLDER_DEPTH = 4;
    private static final int MAX_FILES = 100_000;

    public interface Reading<T> {
        T from(Bytes bytes) throws IOException;
    }

    public boolean isFolder() {
        return !name.equals("-") && Files.isDirectory(Path.of(name));
    }

    public boolean isPipe() {
        return name.equals("-") || (Files.exists(Path.of(name)) && !isFolder() && !Files.isRegularFile(Path.of(name)));
    }

    /** A folder's files in the order of their names, hidden ones aside; for anything else, itself. */
    public List<Input> files() {
        if (!isFolder()) {
            return List.of(this);
        }
        Path folder = Path.of(name);
        try (Stream<Path> found = Files.walk(folder, MAX_FOLDER_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
            List<Input> files = found.filter(
                            file -> Files.isRegularFile(file) && !("/" + folder.relativize(file)).contains("/."))
                    .limit(MAX_FILES + 1)
                    .map(Path::toString)
                    .sorted()
                    .map(Input::new)
                    .toList();
            if (files.isEmpty() || files.size() > MAX_FILES) {
                throw new BadInputException(name + ": the folder has "
                        + (files.isEmpty() ? "no files" : "more than " + Units.count(MAX_FILES) + " files"));
            }
            return files;
        } catch (IOException e) {
            throw new BadInputException(name + ": " + IoErrors.cause(e), e);
        }
    }

    public <T> T read(Reading<T> reading) {
        long most = ReadOptions.SUMS.maxBytes();
        try (Bytes bytes = name.equals("-") ? Bytes.read(System.in, most) : Bytes.open(Path.of(name), most)) {
            return reading.from(bytes);
        } catch (BadInputException e) {
            throw refusal(e);
        } catch (IOException e) {
            throw new BadInputException(title() + ": " + IoErrors.cause(e), e);
        }
    }

    public BadInputException refusal(BadInputException cause) {
        return new BadInputException(title() + ": " + cause.getMessage(), cause);
    }

    public String title() {
        return name.equals("-") ? "stdin" : name;
    }
}
