package dev.dwell.server.shared;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dwell.core.BadInputException;
import dev.dwell.server.store.UnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The entries of a single node, as one JSON file. */
public final class EntryFile implements EntryStore {
    private final ObjectMapper json = new ObjectMapper();
    private final Path file;
    private final Map<String, Entry> entries = new TreeMap<>();

    public EntryFile(Path file) {
        this.file = file;
        try {
            for (Entry entry : Files.exists(file) ? json.readValue(file.toFile(), Entry[].class) : new Entry[0]) {
                entries.put(entry.key(), entry);
            }
        } catch (IOException e) {
            throw new BadInputException(
                    file + " cannot be read. It holds only ended sessions and agents' settings, so it may be deleted",
                    e);
        }
    }

    @Override
    public synchronized List<Entry> read() {
        return List.copyOf(entries.values());
    }

    @Override
    public synchronized void write(Entry entry) {
        Map<String, Entry> next = new TreeMap<>(entries);
        next.values().removeIf(old -> old.expiresMs() < entry.writtenMs());
        next.put(entry.key(), entry);
        try {
            Path draft = Files.write(
                    Path.of(file + ".new"),
                    json.writeValueAsBytes(next.values()),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UnavailableException("cannot write " + file + ": " + e.getMessage(), e);
        }
        entries.clear();
        entries.putAll(next);
    }
}
