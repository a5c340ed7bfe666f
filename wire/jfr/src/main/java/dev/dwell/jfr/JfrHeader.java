package dev.dwell.jfr;

import java.nio.ByteBuffer;

/** The fixed start of a chunk. Offsets are from the chunk's first byte. */
public final class JfrHeader {
    public static final int BYTES = 68;

    /** The largest chunk. JFR starts a new one at 12 MB, async-profiler at 100 MB. */
    public static final int MAX_CHUNK_BYTES = 2_000_000_000;

    public static final int SIZE_AT = 8;
    public static final int POOLS_AT = 16;
    public static final int METADATA_AT = 24;
    public static final int STATE_AT = 64;

    private static final int MAGIC = 0x464c5200;

    private final int size;
    private final int poolsOffset;
    private final int metadataOffset;
    private final long startNanos;
    private final long durationNanos;
    private final long startTicks;
    private final double nanosPerTick;
    private final boolean finished;

    /** @param available the bytes from the chunk's start to the end of its file; {@code data} need hold only the header */
    public JfrHeader(byte[] data, int offset, long available) throws JfrException {
        if (!startsAt(data, offset)) {
            throw new JfrException("no JFR chunk starts here");
        }
        if (available < BYTES) {
            throw new JfrException("the chunk is cut inside its header");
        }
        ByteBuffer header = ByteBuffer.wrap(data, offset, BYTES).slice();
        int major = header.getShort(4);
        if (major != 1 && major != 2) {
            String format = "JFR format " + major + "." + header.getShort(6);
            throw new JfrException(
                    format + (major == 0 ? " (Oracle JDK 7 and 8)" : "") + " is not supported; formats 1 and 2 are");
        }
        long claimed = header.getLong(SIZE_AT);
        long pools = header.getLong(POOLS_AT);
        long metadata = header.getLong(METADATA_AT);
        if (pools == 0 || metadata == 0) {
            throw new JfrException(
                    "the chunk was never finished, so its stacks and names were not written; the JVM was killed or is still recording");
        }
        if (claimed > available) {
            throw new JfrException("the chunk is cut: " + available + " of its " + claimed + " bytes are there");
        }
        if (claimed > MAX_CHUNK_BYTES) {
            throw new JfrException("the chunk has " + claimed + " bytes; the limit is " + MAX_CHUNK_BYTES);
        }
        startNanos = header.getLong(32);
        durationNanos = header.getLong(40);
        startTicks = header.getLong(48);
        long ticksPerSecond = header.getLong(56);
        if (Math.min(pools, metadata) < BYTES
                || Math.max(pools, metadata) >= claimed
                || ticksPerSecond <= 0
                || (startNanos | durationNanos | (startNanos + durationNanos)) < 0) {
            throw new JfrException("the chunk's header is damaged");
        }
        size = (int) claimed;
        poolsOffset = (int) pools;
        metadataOffset = (int) metadata;
        nanosPerTick = 1e9 / ticksPerSecond;
        finished = header.get(STATE_AT) == 0;
    }

    /** Whether the bytes at this offset are JFR's magic number. */
    public static boolean startsAt(byte[] data, int offset) {
        return data.length - offset >= 4
                && data[offset] == 'F'
                && ByteBuffer.wrap(data).getInt(offset) == MAGIC;
    }

    public int size() {
        return size;
    }

    int poolsOffset() {
        return poolsOffset;
    }

    public int metadataOffset() {
        return metadataOffset;
    }

    public long startNanos() {
        return startNanos;
    }

    public long endNanos() {
        return startNanos + durationNanos;
    }

    public long startTicks() {
        return startTicks;
    }

    /** False if the writer flushed the chunk but never closed it. What was flushed is readable. */
    public boolean finished() {
        return finished;
    }

    /** Each chunk has its own clock. */
    public long unixNanos(long ticks) {
        return startNanos + nanos(ticks - startTicks);
    }

    public long nanos(long ticks) {
        return (long) (ticks * nanosPerTick);
    }
}
