package dev.dwell.e2e.kit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A file, or a folder of files, read through the packaged command. */
public final class Recording {
    private final Path path;

    public Recording(Path path) {
        this.path = path;
    }

    /** Empty if the folder does not exist yet. */
    public List<Path> files() {
        if (!Files.isDirectory(path)) {
            return Files.exists(path) ? List.of(path) : List.of();
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.sorted().collect(Collectors.toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With every frame. */
    public JsonNode top(Object... options) {
        return read(List.of("top", "--limit", "0"), options);
    }

    /** The weight of the stacks in which the pattern finds a frame. */
    public double weight(String frames, Object... options) {
        return read(List.of("share", frames), options).path("weight").asDouble();
    }

    /** With every request. */
    public JsonNode slow(Object... options) {
        return read(List.of("slow", "--limit", "0"), options);
    }

    public JsonNode read(List<String> command, Object... options) {
        return Cli.json(Stream.of(command.stream(), files().stream(), Arrays.stream(options))
                .flatMap(part -> part)
                .toArray());
    }
}
