package dev.dwell.server.ingest;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.resources.Usage;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.Format;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import dev.dwell.formats.batch.DwellBatches;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrHeader;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.ResourceUsage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;

/** A file of any format that Dwell reads, as batches that still lack a service. It holds one at a time. */
final class FileBatches {
    /** A JFR file is cut between chunks into pieces of about this size, and a larger piece is compressed. */
    private static final int PIECE_BYTES = 24 << 20;

    private static final ReadOptions SURVEY =
            ReadOptions.SUMS.withDetail(false, ReadOptions.Lines.NONE).withTimes();

    private final Bytes bytes;
    private final Format format;
    private final Set<Note> notes = new LinkedHashSet<>();
    private final List<Piece> pieces = new ArrayList<>();
    private Provenance period = Provenance.UNKNOWN;

    private record Piece(long offset, int length, Provenance period, List<Usage> usage) {}

    /** Reads the whole file, so that a bad one is refused before any of it is stored. */
    FileBatches(Bytes bytes) throws IOException {
        this.bytes = bytes;
        format = Format.of(bytes);
        if (format == Format.DWELL) {
            surveyBatches();
        } else {
            surveyPieces();
        }
    }

    private void surveyBatches() throws IOException {
        DwellBatches batches = new DwellBatches(bytes);
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
            include(Enricher.read(BatchRules.check(batch)));
        }
        if (period.endNanos() == 0) {
            throw new BadInputException("it holds no whole batch");
        }
        notes.addAll(batches.notes());
    }

    private void surveyPieces() throws IOException {
        boolean sampled = false;
        for (long offset = 0; offset < bytes.size(); ) {
            long length = (format == Format.JFR ? pieceEnd(offset) : bytes.size()) - offset;
            if (length > ReadOptions.SAMPLES.maxBytes()) {
                throw new BadInputException("it has " + Units.size((double) length)
                        + " in one piece; the limit for a JFR chunk, or a file in another format, is "
                        + Units.size((double) ReadOptions.SAMPLES.maxBytes()));
            }
            Recording recording = Recordings.read(bytes.slice(offset, (int) length), SURVEY);
            pieces.add(new Piece(offset, (int) length, recording.period(), recording.usage()));
            include(recording);
            notes.addAll(recording.period().notes());
            sampled |= !recording.profiles().isEmpty();
            offset += length;
        }
        if (!sampled) {
            throw new BadInputException("it holds no samples of any type");
        }
    }

    /** A sampler's clock can run ahead of the one in the file's header, so the samples have a say in where it ends. */
    private void include(Recording recording) {
        Provenance stated = recording.period();
        long last = stated.endNanos();
        for (Profile profile : stated.startNanos() > 0 ? recording.profiles() : List.<Profile>of()) {
            for (int row = 0; row < profile.size(); row++) {
                last = Math.max(last, profile.time(row));
            }
        }
        long end = Math.min(last, stated.endNanos() + Enricher.SLACK_MS * 1_000_000);
        period = period.plus(stated.withPeriod(stated.startNanos(), end, stated.durationNanos()));
    }

    /** What follows the last whole chunk stays with it, for the reader to report. */
    private long pieceEnd(long start) throws IOException {
        long end = start;
        for (long size = chunkSize(end); size > 0; size = chunkSize(end)) {
            if (end > start && end + size - start > PIECE_BYTES) {
                return end;
            }
            end += size;
        }
        return bytes.size();
    }

    /** 0 unless a whole chunk starts here. */
    private long chunkSize(long offset) throws IOException {
        try {
            return offset >= bytes.size()
                    ? 0
                    : new JfrHeader(bytes.slice(offset, JfrHeader.BYTES), 0, bytes.size() - offset).size();
        } catch (JfrException e) {
            return 0;
        }
    }

    /** Whether the batches are an agent's own, with their service and their ids. */
    boolean isRecordedByAgent() {
        return format == Format.DWELL;
    }

    /** When it was recorded; unknown for a format without times. */
    Provenance period() {
        return period;
    }

    /** What had to be left out. */
    List<Note> notes() {
        return List.copyOf(notes);
    }

    /** @param nowNanos the time of what has none */
    void forEach(long nowNanos, Consumer<Batch.Builder> each) throws IOException {
        if (isRecordedByAgent()) {
            DwellBatches batches = new DwellBatches(bytes);
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                each.accept(batch.toBuilder());
            }
        }
        long sequence = 0;
        for (Piece piece : pieces) {
            Provenance own = piece.period();
            boolean dated = own.startNanos() > 0;
            Payload.Builder payload = Payload.newBuilder()
                    .setFormat(format.name().toLowerCase(Locale.ROOT))
                    .setData(data(piece))
                    .setBeginsRecording(piece.offset() == 0);
            each.accept(batch(
                            sequence++,
                            dated ? own.startNanos() : nowNanos - own.durationNanos(),
                            dated ? own.endNanos() : nowNanos)
                    .addPayloads(payload));
            for (Usage usage : piece.usage()) {
                each.accept(batch(sequence++, usage.endNanos() - usage.durationNanos(), usage.endNanos())
                        .setResources(ResourceUsage.newBuilder()
                                .setDurationNanos(usage.durationNanos())
                                .putAllAmounts(usage.amounts())
                                .putAllLevels(usage.levels())
                                .putAllUnavailable(usage.unavailable())));
            }
        }
    }

    private static Batch.Builder batch(long sequence, long startNanos, long endNanos) {
        return Batch.newBuilder()
                .setFormatVersion(Protocol.FORMAT_VERSION)
                .setSequence(sequence)
                .setStartUnixNanos(startNanos)
                .setEndUnixNanos(endNanos);
    }

    private ByteString data(Piece piece) throws IOException {
        byte[] plain = bytes.slice(piece.offset(), piece.length());
        if (plain.length <= PIECE_BYTES) {
            return UnsafeByteOperations.unsafeWrap(plain);
        }
        ByteString.Output packed = ByteString.newOutput();
        try (OutputStream out = new GZIPOutputStream(packed, 1 << 16)) {
            out.write(plain);
        }
        return packed.toByteString();
    }
}
