package dev.dwell.formats.jfr;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.TimeRange;
import dev.dwell.formats.Bytes;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrHeader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Where the readable chunks of a file lie, and what lies between them. */
final class JfrLayout {
    private static final int MAX_CHUNKS = 1_000_000;
    private static final int MAX_DAMAGED = 1000;
    private static final int SEARCH_BYTES = 1 << 20;

    record Chunk(long offset, JfrHeader header) {}

    final List<Chunk> chunks = new ArrayList<>();
    private final List<String> causes = new ArrayList<>();
    private long droppedBytes;

    JfrLayout(Bytes bytes) throws IOException {
        for (long at = 0; at < bytes.size(); ) {
            if (chunks.size() >= MAX_CHUNKS || causes.size() >= MAX_DAMAGED) {
                throw new BadInputException("it has more than " + Units.count(MAX_CHUNKS) + " chunks, or more than "
                        + MAX_DAMAGED + " damaged ones");
            }
            try {
                JfrHeader header = new JfrHeader(bytes.slice(at, JfrHeader.BYTES), 0, bytes.size() - at);
                long end = at + header.size();
                // A cut chunk with another file joined to it seems whole, but does not end where a chunk starts.
                if (end < bytes.size()
                        && header.finished()
                        && !JfrHeader.startsAt(bytes.slice(end, 4), 0)
                        && nextChunk(bytes, at + 1) < end) {
                    throw new JfrException("the chunk is cut, and another follows it");
                }
                chunks.add(new Chunk(at, header));
                at = end;
            } catch (JfrException e) {
                long next = nextChunk(bytes, at + 1);
                boolean unflushed = !chunks.isEmpty()
                        && !chunks.get(chunks.size() - 1).header.finished();
                drop(next - at, unflushed ? "they were written after the last flush" : String.valueOf(e.getMessage()));
                at = next;
            }
        }
    }

    private static long nextChunk(Bytes bytes, long from) throws IOException {
        for (long at = from; at < bytes.size(); at += SEARCH_BYTES) {
            byte[] block = bytes.slice(at, SEARCH_BYTES + 5);
            for (int i = 0; i + 5 < block.length; i++) {
                if (JfrHeader.startsAt(block, i) && block[i + 4] == 0 && (block[i + 5] == 1 || block[i + 5] == 2)) {
                    return at + i;
                }
            }
        }
        return bytes.size();
    }

    void drop(long bytes, String cause) {
        droppedBytes += bytes;
        causes.add(cause);
    }

    boolean dropsAny() {
        return !causes.isEmpty();
    }

    /** Why nothing could be read. */
    String firstCause() {
        return causes.isEmpty() ? "it holds no JFR chunk" : causes.get(0);
    }

    long startNanos() {
        long start = Long.MAX_VALUE;
        for (Chunk chunk : chunks) {
            start = Math.min(start, chunk.header.startNanos());
        }
        return start;
    }

    /** The time that the chunks cover inside a range, counting overlaps once, with notes on what is missing. */
    Provenance period(TimeRange range) {
        TreeMap<Long, Long> spans = new TreeMap<>();
        boolean unfinished = false;
        for (Chunk chunk : chunks) {
            JfrHeader header = chunk.header;
            spans.put(header.startNanos(), Math.max(header.endNanos(), spans.getOrDefault(header.startNanos(), 0L)));
            unfinished |= !header.finished();
        }
        long covered = 0;
        long end = 0;
        for (Map.Entry<Long, Long> span : spans.entrySet()) {
            covered += range.overlap(Math.max(end, span.getKey()), span.getValue());
            end = Math.max(end, span.getValue());
        }
        List<Note> notes = new ArrayList<>();
        if (unfinished) {
            notes.add(new Note(
                    "chunk-unfinished", "The recording was not closed; what came after its last flush is missing."));
        }
        if (dropsAny()) {
            notes.add(new Note(
                    "chunks-dropped",
                    Units.size((double) droppedBytes) + " could not be read and are left out: " + firstCause() + "."));
        }
        return range.clip(startNanos(), end, covered).withNotes(notes);
    }
}
