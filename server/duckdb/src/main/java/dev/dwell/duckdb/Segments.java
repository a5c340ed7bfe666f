package dev.dwell.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.dwell.server.store.Gap;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open segments of a data folder: begins new ones, and drops those that the retention or the disk limit rules out. */
final class Segments implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Segments.class);

    /** Data goes in this many steps, so about this fraction of it is kept past its time or dropped before it. */
    private static final int STEPS = 14;

    /** For the dictionaries being written, and again for those cached. */
    private static final long DICTIONARY_BYTES = Runtime.getRuntime().maxMemory() / 5;

    /** More than the arrivals between two sorts take, so that the engine does not compress them only to delete them. */
    private static final long LOG_BYTES = 128 << 20;

    private final DataFolder folder;
    private final DuckDbStore.Limits limits;
    private final Clock clock;
    private final Database database;
    private final List<Segment> all = new CopyOnWriteArrayList<>();
    private final Cache<String, Dictionary> sealedDictionaries = Caffeine.newBuilder()
            .maximumWeight(DICTIONARY_BYTES >> 10)
            .weigher((String key, Dictionary dictionary) -> (int) (dictionary.bytes() >> 10))
            .executor(Runnable::run)
            .build();

    Segments(DataFolder folder, DuckDbStore.Limits limits, Clock clock, int threads) throws SQLException, IOException {
        this.folder = folder;
        this.limits = limits;
        this.clock = clock;
        database = new Database(
                folder.spill(), Math.min(LOG_BYTES, Math.max(16 << 20, limits.maxBytes() / STEPS / 4)), threads);
        try {
            List<Long> found = folder.segments();
            for (long begunMs : found) {
                openExisting(begunMs, begunMs == found.get(found.size() - 1));
            }
            if (all.isEmpty() || newest().begunMs() < lastDamagedMs()) {
                openNext();
            }
        } catch (SQLException | IOException e) {
            database.close();
            throw e;
        }
    }

    private void openExisting(long begunMs, boolean newest) throws SQLException, IOException {
        try {
            open(begunMs);
            if (newest) {
                newest().loadDictionaries();
            }
        } catch (SQLException e) {
            if (!Database.isDamage(e)) {
                throw new SQLException(folder.file(begunMs).getFileName() + ": " + e.getMessage(), e);
            }
            all.removeIf(segment -> segment.begunMs() == begunMs);
            moveAside(begunMs, e);
            database.detach(Segment.catalog(begunMs));
        }
    }

    private long lastDamagedMs() {
        return folder.damagedSegments().stream().reduce(0L, Math::max);
    }

    private void openNext() throws SQLException, IOException {
        long lastMs = Math.max(lastDamagedMs(), all.isEmpty() ? 0 : newest().begunMs());
        open(Math.max(clock.millis(), lastMs + 1));
    }

    /** Takes a damaged segment out of use. Not to be called during a write. */
    void setAside(Segment segment, Exception damage) throws SQLException, IOException {
        if (all.contains(segment)) {
            moveAside(segment.begunMs(), damage);
            if (segment.equals(newest())) {
                openNext();
            }
            all.remove(segment);
            segment.drop();
        }
    }

    private void moveAside(long begunMs, Exception damage) throws IOException {
        folder.setAside(begunMs);
        LOG.warn(
                "{} is damaged and was set aside as {}; the other data is served. {}",
                folder.file(begunMs),
                folder.damagedFile(begunMs).getFileName(),
                Database.firstLine(damage));
    }

    /** Each lasts until the next segment began. */
    List<Gap> gaps() {
        List<Long> damaged = folder.damagedSegments();
        NavigableSet<Long> begun = new TreeSet<>(damaged);
        all.forEach(segment -> begun.add(segment.begunMs()));
        return damaged.stream()
                .map(begunMs -> new Gap(
                        folder.damagedFile(begunMs).getFileName().toString(),
                        Instant.ofEpochMilli(begunMs),
                        Instant.ofEpochMilli(Objects.requireNonNullElse(begun.higher(begunMs), clock.millis()))))
                .toList();
    }

    private void open(long begunMs) throws SQLException, IOException {
        // Large blocks scan faster, but a file takes several even when nearly empty.
        int blockBytes = limits.maxBytes() < 1L << 30 ? 16 << 10 : 256 << 10;
        if (folder.bytes(begunMs) == 0) {
            // All that is left of a segment whose creation met a full disk or a kill.
            folder.delete(begunMs);
        }
        Segment opened = new Segment(database, folder.file(begunMs), begunMs, blockBytes, sealedDictionaries);
        all.forEach(Segment::seal);
        all.add(opened);
    }

    /** The oldest first. */
    List<Segment> all() {
        return all;
    }

    Segment newest() {
        return all.get(all.size() - 1);
    }

    long bytes() {
        return all.stream()
                .mapToLong(segment -> folder.bytes(segment.begunMs()))
                .sum();
    }

    /**
     * Not to be called during a write.
     *
     * @param otherBytes what else counts toward the disk's limit
     */
    void tidy(long otherBytes) throws SQLException, IOException {
        // Dropping comes first too, because on a full disk it makes the room that a new segment needs.
        dropOld(otherBytes);
        Segment newest = newest();
        newest.sortArrivals(Segment.SORTED_AT_ONCE);
        if (!newest.spans().isEmpty() && isComplete(newest)) {
            newest.checkpoint();
            openNext();
            dropOld(otherBytes);
        }
    }

    private boolean isComplete(Segment segment) {
        return clock.millis() - segment.begunMs() > limits.retention().toMillis() / STEPS
                || folder.bytes(segment.begunMs()) > limits.maxBytes() / STEPS
                || segment.openDictionaryBytes() > DICTIONARY_BYTES
                || isExpired(segment);
    }

    private boolean isExpired(Segment segment) {
        long cutoffMs = clock.millis() - limits.retention().toMillis();
        return segment.spans().stream().allMatch(span -> span.toMs() < cutoffMs);
    }

    private void dropOld(long otherBytes) throws SQLException, IOException {
        for (Segment segment : List.copyOf(all.subList(0, all.size() - 1))) {
            boolean expired = isExpired(segment);
            // Room is left for the newest segment to fill.
            if (expired
                    || otherBytes + bytes() - folder.bytes(newest().begunMs())
                            > limits.maxBytes() - limits.maxBytes() / STEPS) {
                all.remove(segment);
                segment.drop();
                folder.delete(segment.begunMs());
                if (!expired) {
                    LOG.info(
                            "Dropped the data that arrived from {} on, to stay under --max-disk",
                            Instant.ofEpochMilli(segment.begunMs()));
                }
            }
        }
    }

    /** Closes after a write has failed, and sets the segment aside if its damage was the cause. */
    void closeAfter(Exception failure) throws SQLException, IOException {
        close();
        if (Database.isDamage(failure)) {
            moveAside(newest().begunMs(), failure);
        }
    }

    @Override
    public void close() throws SQLException {
        database.close();
    }
}
