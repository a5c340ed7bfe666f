package dev.dwell.cli.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.cli.output.OutputFile;
import dev.dwell.cli.remote.ApiJson;
import dev.dwell.core.BadInputException;
import dev.dwell.formats.json.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** What a search has tried, kept in the user's cache so that the same command resumes it. */
final class Journal implements AutoCloseable {
    private record Content(String original, List<Attempt> attempts) {}

    final Path folder;

    private final FileChannel lock;
    private Content content = new Content("", List.of());

    /** @param key all that makes two searches the same one */
    Journal(String key) throws IOException {
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        folder = Files.createDirectories(Path.of(
                        cache,
                        "dwell",
                        "tune",
                        UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString())
                .toAbsolutePath());
        lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new BadInputException("the same search is already running");
        }
    }

    /** Takes up the earlier attempts, if they were made on this original. */
    void begin(String original) throws IOException {
        Content earlier = Files.exists(file()) ? ApiJson.read(Files.readAllBytes(file()), Content.class) : content;
        content = earlier.original.equals(original) ? earlier : new Content(original, List.of());
    }

    List<Attempt> attempts() {
        return content.attempts;
    }

    void add(Attempt attempt) throws IOException {
        content = new Content(
                content.original,
                Stream.concat(content.attempts.stream(), Stream.of(attempt)).toList());
        OutputFile.write(file().toString(), out -> Json.write(content, out));
    }

    /** For a search that has ended. */
    void clear() {
        content = new Content(content.original, List.of());
    }

    private Path file() {
        return folder.resolve("attempts.json");
    }

    @Override
    public void close() throws IOException {
        lock.close();
        if (content.attempts.isEmpty()) {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
