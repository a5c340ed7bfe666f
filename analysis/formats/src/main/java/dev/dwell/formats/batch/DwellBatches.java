package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.formats.Bytes;
import dev.dwell.protocol.DwellFile;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The batches of a {@code .dwell} file, one at a time. */
public final class DwellBatches {
    private final Bytes bytes;
    private final List<Note> notes = new ArrayList<>();
    private long position = DwellFile.HEADER_BYTES;
    private int damaged;

    public DwellBatches(Bytes bytes) throws IOException {
        this.bytes = bytes;
        if (bytes.size() < DwellFile.HEADER_BYTES) {
            throw new BadInputException("it is cut inside its header");
        }
        int version = ByteBuffer.wrap(bytes.slice(DwellFile.MAGIC.length(), 2)).getChar();
        if (version < 1 || version > DwellFile.VERSION) {
            throw new BadInputException(
                    "it has .dwell format version " + version + "; this Dwell reads version " + DwellFile.VERSION);
        }
    }

    /** Null after the last whole batch. Damaged ones are passed over, and named in the {@link #notes}. */
    public @Nullable Batch next() throws IOException {
        while (position < bytes.size()) {
            byte[] header = bytes.slice(position, DwellFile.RECORD_HEADER_BYTES);
            // Files joined end to end read as one.
            if (Arrays.equals(header, DwellFile.header())) {
                position += DwellFile.HEADER_BYTES;
                continue;
            }
            int length = header.length < DwellFile.RECORD_HEADER_BYTES
                    ? -1
                    : ByteBuffer.wrap(header).getInt();
            long left = bytes.size() - position;
            if (length <= 0 || length > Protocol.MAX_BATCH_BYTES || length > left - header.length) {
                notes.add(new Note(
                        "input-cut",
                        "The last " + Units.size((double) left) + " are not a whole batch and are left out."));
                position = bytes.size();
                break;
            }
            byte[] encoded = bytes.slice(position + header.length, length);
            position += header.length + length;
            if (DwellFile.checksum(encoded) == ByteBuffer.wrap(header).getInt(4)) {
                return BatchDecoder.parse(encoded);
            }
            damaged++;
        }
        return null;
    }

    public double fractionRead() {
        return (double) position / bytes.size();
    }

    /** What was left out, once all has been read. */
    public List<Note> notes() {
        List<Note> all = new ArrayList<>(notes);
        if (damaged > 0) {
            all.add(new Note("batches-dropped", damaged + " of the batches failed their checksum and are left out."));
        }
        return all;
    }
}
