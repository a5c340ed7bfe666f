package dev.dwell.formats;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.formats.batch.DwellBatches;
import dev.dwell.jfr.JfrHeader;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Takes the JFR chunks out of a {@code .dwell} file, for tools that read only JFR. */
public final class RawJfr {
    private RawJfr() {}

    /** Copies the chunks of a {@code .dwell} or JFR file, and gives notes on what could not be read. */
    public static List<Note> copy(Bytes packed, OutputStream out) throws IOException {
        try (Unpacked input = Unpacked.of(packed, ReadOptions.SUMS.maxBytes())) {
            List<Note> notes = new ArrayList<>(input.notes());
            Format format = Format.of(input.bytes());
            long copied = 0;
            if (format == Format.DWELL) {
                DwellBatches batches = new DwellBatches(input.bytes());
                for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                    for (Payload payload : batch.getPayloadsList()) {
                        try (Unpacked chunks = Unpacked.of(
                                Bytes.of(payload.getData().toByteArray()), ReadOptions.SAMPLES.maxBytes())) {
                            copied += copyIfJfr(chunks.bytes(), out);
                        }
                    }
                }
                notes.addAll(batches.notes());
            } else {
                copied = copyIfJfr(input.bytes(), out);
            }
            if (copied == 0) {
                throw new BadInputException("it holds no JFR");
            }
            return notes;
        }
    }

    private static long copyIfJfr(Bytes bytes, OutputStream out) throws IOException {
        return JfrHeader.startsAt(bytes.slice(0, 4), 0) ? bytes.stream().transferTo(out) : 0;
    }
}
