package dev.dwell.duckdb;

import dev.dwell.core.BadInputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folder given as {@code --data}, which one server at a time may use. */
final class DataFolder implements AutoCloseable {
    static final int FORMAT = 2;

    private static final Pattern SEGMENT = Pattern.compile("segment-(\\d{1,18})\\.duckdb");
    private static final String DAMAGED = ".damaged";
    private static final Pattern DAMAGED_SEGMENT = Pattern.compile(SEGMENT.pattern() + Pattern.quote(DAMAGED));

    private final Path path;
    private final FileChannel lock;

    DataFolder(Path path) {
        this.path = path.toAbsolutePath();
        try {
            format();
            lock = FileChannel.open(
                    Files.createDirectories(path).resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock()) {
                lock.close();
                throw new BadInputException(
                        "another Dwell server is using " + this + "; stop it, or give this one another --data");
            }
            // Before any upgrade, so that an older version refuses the folder.
            if (format() != FORMAT) {
                Path draft = Files.writeString(
                        path.resolve("format.new"), FORMAT + "\n", StandardOpenOption.CREATE, StandardOpenOption.SYNC);
                Files.move(draft, path.resolve("format"), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw new BadInputException("cannot use " + this + " as the data folder: " + e, e);
        }
    }

    /** 0 for a new folder. A newer format is refused. */
    private int format() throws IOException {
        Path file = path.resolve("format");
        String format = Files.exists(file) ? Files.readString(file).strip() : "0";
        if (!format.matches("[0-" + FORMAT + "]")) {
            throw new BadInputException(this + " was written by a newer version of Dwell (format " + format
                    + ", and this version reads " + FORMAT + "); upgrade, or use another --data");
        }
        return Integer.parseInt(format);
    }

    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    /** When each segment was begun, in epoch milliseconds, the oldest first. */
    List<Long> segments() {
        return named(SEGMENT);
    }

    /** Likewise, of those that were set aside. */
    List<Long> damagedSegments() {
        return named(DAMAGED_SEGMENT);
    }

    private List<Long> named(Pattern pattern) {
        String[] names = Objects.requireNonNullElse(path.toFile().list(), new String[0]);
        return Arrays.stream(names)
                .map(pattern::matcher)
                .filter(Matcher::matches)
                .map(name -> Long.valueOf(name.group(1)))
                .sorted()
                .toList();
    }

    Path file(long segment) {
        return path.resolve("segment-" + segment + ".duckdb");
    }

    Path damagedFile(long segment) {
        return Path.of(file(segment) + DAMAGED);
    }

    /** Renames a segment and its log, and changes neither. The log goes last, since it does no harm alone. */
    void setAside(long segment) throws IOException {
        if (Files.exists(file(segment))) {
            Files.move(file(segment), damagedFile(segment), StandardCopyOption.ATOMIC_MOVE);
        }
        if (Files.exists(log(segment))) {
            Files.move(log(segment), Path.of(damagedFile(segment) + ".wal"), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Where a large query's working data goes. */
    Path spill() {
        return path.resolve("spill");
    }

    long bytes(long segment) {
        return file(segment).toFile().length() + log(segment).toFile().length();
    }

    void delete(long segment) throws IOException {
        Files.deleteIfExists(log(segment));
        Files.deleteIfExists(file(segment));
    }

    long freeBytes() {
        return path.toFile().getUsableSpace();
    }

    private Path log(long segment) {
        return Path.of(file(segment) + ".wal");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
