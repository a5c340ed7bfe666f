package dev.dwell.formats;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Input with its gzip undone.
 *
 * @param notes says so if the compressed data was cut short; {@code bytes} then has what came before the cut
 */
public record Unpacked(Bytes bytes, Bytes packed, List<Note> notes) implements Closeable {
    private static final int MAX_LAYERS = 3;

    public static Unpacked of(Bytes packed, long maxBytes) throws IOException {
        List<Note> notes = new ArrayList<>();
        Bytes bytes = packed;
        for (int layer = 0;
                layer < MAX_LAYERS && Arrays.equals(bytes.slice(0, 2), new byte[] {0x1f, (byte) 0x8b});
                layer++) {
            try (Bytes outer = layer == 0 ? Bytes.of(new byte[0]) : bytes;
                    InputStream in = untilCut(layer == 0 ? packed : outer, notes)) {
                bytes = Bytes.read(in, maxBytes);
            } catch (ZipException | EOFException e) {
                throw new BadInputException(
                        "its gzip data is damaged" + (e.getMessage() == null ? "" : ": " + e.getMessage()), e);
            }
        }
        return new Unpacked(bytes, packed, notes);
    }

    private static InputStream untilCut(Bytes packed, List<Note> notes) throws IOException {
        return new GZIPInputStream(packed.stream(), 1 << 16) {
            @Override
            public int read(byte[] to, int offset, int length) throws IOException {
                try {
                    return super.read(to, offset, length);
                } catch (EOFException e) {
                    eos = true;
                    notes.add(new Note("input-cut", "The gzip data ends early; only what came before was read."));
                    return -1;
                }
            }
        };
    }

    /** Frees what unpacking made. The packed input stays open. */
    @Override
    public void close() throws IOException {
        if (!bytes.equals(packed)) {
            bytes.close();
        }
    }
}
