package dev.dwell.jfr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A cursor over one chunk's bytes. It never reads a value that begins past its limit. */
public final class JfrInput {
    static final int NULL_STRING = 0;
    static final int EMPTY_STRING = 1;
    static final int POOLED_STRING = 2;
    static final int UTF8_STRING = 3;
    static final int CHAR_STRING = 4;
    static final int LATIN1_STRING = 5;

    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;

    private final byte[] data;
    private final int limit;
    private int position;

    JfrInput(byte[] data, int position, int limit) {
        this.data = data;
        this.position = position;
        this.limit = limit;
    }

    public int position() {
        return position;
    }

    public JfrInput seek(int to) {
        position = to;
        return this;
    }

    public int readByte() throws JfrException {
        if (position >= limit) {
            throw pastEnd();
        }
        return data[position++];
    }

    /** Seven bits a byte, low bits first; a ninth byte gives all its eight. */
    public long readVarint() throws JfrException {
        int at = position;
        if (at > limit - 9) {
            return readVarintSlowly();
        }
        long value = data[at];
        if (value >= 0) {
            position = at + 1;
            return value;
        }
        value &= 0x7f;
        for (int shift = 7; shift < 56; shift += 7) {
            long next = data[++at];
            value |= (next & 0x7f) << shift;
            if (next >= 0) {
                position = at + 1;
                return value;
            }
        }
        position = at + 2;
        return value | (long) data[at + 1] << 56;
    }

    private long readVarintSlowly() throws JfrException {
        long value = 0;
        for (int shift = 0; shift < 56; shift += 7) {
            long next = readByte();
            value |= (next & 0x7f) << shift;
            if (next >= 0) {
                return value;
            }
        }
        return value | (long) readByte() << 56;
    }

    /** Passes over varints eight bytes at a time, by counting the bytes that end one. */
    public void skipVarints(long count) throws JfrException {
        byte[] bytes = data;
        long left = count;
        int at = position;
        // One bit for each byte that ends a varint. Before the first word, the last byte did.
        long before = 1L << 56;
        for (; left > 8 && at <= limit - 8; at += 8) {
            long ends = (~(long) WORDS.get(bytes, at) >>> 7) & LOW_BITS;
            if (ends == 0 || (ends & -ends) > before) {
                // Eight bytes in a row say "more", so the ninth ends its varint whatever it holds.
                at = position;
                left = count;
                break;
            }
            left -= (ends * LOW_BITS) >>> 56;
            before = ends;
        }
        int run = 0;
        while (at - run > position && bytes[at - run - 1] < 0) {
            run++;
        }
        for (; left > 0; at++) {
            if (at >= limit) {
                throw pastEnd();
            }
            if (bytes[at] >= 0 || ++run == 9) {
                left--;
                run = 0;
            }
        }
        position = at;
    }

    /** Of {@code count} structs that are each {@code varints} varints, reads every first one. */
    public void readFirsts(int count, int varints, long[] firsts) throws JfrException {
        byte[] bytes = data;
        int at = position;
        for (int i = 0; i < count; i++) {
            int start = at;
            // The quick way holds for varints of up to eight bytes. With longer ones, or near the end, it is done
            // again.
            int stop = Math.min(limit, at + 8);
            long value = 0;
            int next = -1;
            for (int shift = 0; next < 0 && at < stop; shift += 7) {
                next = bytes[at++];
                value |= (long) (next & 0x7f) << shift;
            }
            int left = varints - 1;
            for (stop = Math.min(limit, at + 8); left > 0 && at < stop; at++) {
                left -= ~bytes[at] >>> 31;
            }
            if (next < 0 || left > 0) {
                value = seek(start).readVarint();
                skipVarints(varints - 1L);
                at = position;
            }
            firsts[i] = value;
        }
        position = at;
    }

    /** A number of things to follow, each at least one byte long, so it cannot exceed the bytes that are left. */
    public int readCount() throws JfrException {
        long count = readVarint();
        if (count < 0 || count > limit - position) {
            throw new JfrException("the chunk is damaged: a count of " + count + " does not fit in it");
        }
        return (int) count;
    }

    /** A big-endian number of this many bytes. */
    long readFixed(int bytes) throws JfrException {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value = value << 8 | (readByte() & 0xff);
        }
        return value;
    }

    /** The rest of a string whose encoding, not {@link #POOLED_STRING}, has been read. Null reads as empty. */
    public String readString(int encoding) throws JfrException {
        if (encoding == CHAR_STRING) {
            char[] chars = new char[readCount()];
            for (int i = 0; i < chars.length; i++) {
                chars[i] = (char) readVarint();
            }
            return new String(chars);
        }
        int length = skipString(encoding);
        return new String(data, position - length, length, encoding == UTF8_STRING ? UTF_8 : ISO_8859_1);
    }

    /** Passes over the rest of a string, and gives its length if it is written as plain bytes. */
    public int skipString(int encoding) throws JfrException {
        switch (encoding) {
            case NULL_STRING:
            case EMPTY_STRING:
                return 0;
            case POOLED_STRING:
                readVarint();
                return 0;
            case CHAR_STRING:
                skipVarints(readCount());
                return 0;
            case UTF8_STRING:
            case LATIN1_STRING:
                int length = readCount();
                position += length;
                return length;
            default:
                throw new JfrException("the chunk is damaged: a string has the unknown encoding " + encoding);
        }
    }

    private static JfrException pastEnd() {
        return new JfrException("the chunk is damaged: a value runs past its end");
    }
}
