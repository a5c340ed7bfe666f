package dev.dwell.protocol;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32C;

/**
 * The framing of a {@code .dwell} file: a header, then one record for each encoded batch. A record is the batch's
 * length and CRC-32C (four bytes each, big-endian) and its bytes, so a file cut anywhere keeps its whole records.
 */
public final class DwellFile {
    /** The file format that this build writes, and the highest that it reads. */
    public static final int VERSION = 1;

    /** The header is these six characters and the version in two bytes. */
    public static final String MAGIC = "DWELL\0";

    public static final int HEADER_BYTES = 8;
    public static final int RECORD_HEADER_BYTES = 8;

    private DwellFile() {}

    public static byte[] header() {
        return ByteBuffer.allocate(HEADER_BYTES)
                .put(MAGIC.getBytes(StandardCharsets.US_ASCII))
                .putShort((short) VERSION)
                .array();
    }

    /** The bytes to append to a file for one encoded batch. */
    public static byte[] record(byte[] batch) {
        return ByteBuffer.allocate(RECORD_HEADER_BYTES + batch.length)
                .putInt(batch.length)
                .putInt(checksum(batch))
                .put(batch)
                .array();
    }

    public static int checksum(byte[] batch) {
        CRC32C crc = new CRC32C();
        crc.update(batch);
        return (int) crc.getValue();
    }
}
