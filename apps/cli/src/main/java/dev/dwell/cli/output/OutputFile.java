package dev.dwell.cli.output;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.BadInputException;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Writes a file whole or not at all. {@code -} is stdout. */
public final class OutputFile {
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private OutputFile() {}

    /** Refuses, before any work is done, a place that cannot be written or that holds one of the inputs. */
    public static void check(String name, List<String> inputs) throws IOException {
        Path file = Path.of(name).toAbsolutePath();
        if (name.equals("-")) {
            return;
        }
        if (Files.isDirectory(file) || !Files.isDirectory(requireNonNull(file.getParent()))) {
            throw new BadInputException("cannot write " + name + ": "
                    + (Files.isDirectory(file) ? "it is a folder" : "its folder does not exist"));
        }
        for (String input : inputs) {
            if (Files.exists(file) && Files.exists(Path.of(input)) && Files.isSameFile(file, Path.of(input))) {
                throw new BadInputException("cannot write " + name + ": it is also an input");
            }
        }
    }

    public static void write(String name, Content content) throws IOException {
        Path given = Path.of(name);
        if (name.equals("-")) {
            writeTo(new FileOutputStream(FileDescriptor.out), content);
        } else if (Files.exists(given) && !Files.isRegularFile(given)) {
            try (OutputStream device = Files.newOutputStream(given)) {
                writeTo(device, content);
            }
        } else {
            replace(Files.exists(given) ? given.toRealPath() : given, content);
        }
    }

    private static void replace(Path file, Content content) throws IOException {
        File partial = file.resolveSibling(
                        "." + file.getFileName() + "." + Long.toHexString(System.nanoTime()) + ".part")
                .toFile();
        partial.deleteOnExit();
        try {
            try (OutputStream out = Files.newOutputStream(partial.toPath(), StandardOpenOption.CREATE_NEW)) {
                writeTo(out, content);
            }
            Files.move(partial.toPath(), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new BadInputException("cannot write " + file + ": " + IoErrors.cause(e), e);
        } finally {
            Files.deleteIfExists(partial.toPath());
        }
    }

    private static void writeTo(OutputStream target, Content content) throws IOException {
        OutputStream buffered = new BufferedOutputStream(target, 1 << 17);
        content.writeTo(buffered);
        buffered.flush();
    }
}
