package dev.dwell.agent.export;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.protocol.v1.Batch;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a service's newest batches in a folder, across restarts, within a size. */
public final class RollingFiles implements Sink {
    private static final int FILES_PER_FOLDER = 8;

    private final Path folder;
    private final long capacityBytes;
    private final Health health;
    private @Nullable BatchFile file;
    private Path path;
    private String prefix = "";
    private Predicate<String> ownFiles = name -> false;

    public RollingFiles(Path folder, long capacityBytes, Health health) {
        this.folder = folder;
        this.path = folder;
        this.capacityBytes = capacityBytes;
        this.health = health;
    }

    /** A service's name is settled only by its first batch. */
    private void nameFilesAfter(String service) {
        String safe = service.replaceAll("[^A-Za-z0-9._-]", "_").replaceAll("^[.-]", "_");
        prefix = safe.substring(0, Math.min(safe.length(), 100)) + "_";
        ownFiles = Pattern.compile(Pattern.quote(prefix) + "[0-9a-z]+-[0-9a-z]+_\\d{8}\\.dwell")
                .asMatchPredicate();
    }

    @Override
    public void accept(Batch batch) {
        long start = System.nanoTime();
        try {
            // The file is gone if somebody picked it up, or another JVM of this service made room.
            if (file == null || file.size() >= capacityBytes / FILES_PER_FOLDER || !Files.exists(path)) {
                closeFile();
                nameFilesAfter(batch.getService());
                Files.createDirectories(folder);
                // String.format would make the JDK initialize its locale data, on a heap that may be full by now.
                String sequence = Long.toString(batch.getSequence());
                String zeros = "0".repeat(Math.max(0, 8 - sequence.length()));
                path = folder.resolve(prefix + batch.getInstance() + "_" + zeros + sequence + ".dwell");
                file = new BatchFile(Files.createFile(path));
            }
            health.exportedBytes.addAndGet(file.append(batch));
            health.export.add(System.nanoTime() - start);
            deleteOldest();
        } catch (IOException | UncheckedIOException e) {
            health.dropped(Drop.REFUSED_BATCHES, 1);
            health.log().sayOnce("file", "Cannot write to dwell.file: " + folder + ": " + e);
        }
    }

    @Override
    public void close(long deadline) {
        try {
            closeFile();
        } catch (IOException e) {
            health.failed("files", e);
        }
    }

    private void closeFile() throws IOException {
        BatchFile open = file;
        file = null;
        if (open != null) {
            open.close();
        }
    }

    private void deleteOldest() throws IOException {
        Map<File, Long> modified = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            files.filter(each -> ownFiles.test(each.getFileName().toString()))
                    .map(Path::toFile)
                    .forEach(each -> modified.put(each, each.lastModified()));
        }
        List<File> oldestFirst = new ArrayList<>(modified.keySet());
        oldestFirst.sort(Comparator.<File, Long>comparing(modified::get).thenComparing(File::getName));
        long total = oldestFirst.stream().mapToLong(File::length).sum();
        for (File old : oldestFirst) {
            if (total > capacityBytes && !old.toPath().equals(path)) {
                total -= old.length();
                Files.deleteIfExists(old.toPath());
            }
        }
    }
}
