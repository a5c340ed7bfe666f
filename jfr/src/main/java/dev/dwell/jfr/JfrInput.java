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

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MORE_BITS = 0x8080808080808080L;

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
        long left = count;
        int at = position;
        while (left > 0 && at <= limit - 9) {
            long ends = ~(long) WORDS.get(data, at) & MORE_BITS;
            int found = Long.bitCount(ends);
            if (found == 0) {
                at += 9;
                left--;
            } else if (found <= left) {
                at += 8 - (Long.numberOfLeadingZeros(ends) >>> 3);
                left -= found;
            } else {
                for (; left > 1; left--) {
                    ends &= ends - 1;
                }
                at += (Long.numberOfTrailingZeros(ends) >>> 3) + 1;
                left = 0;
            }
        }
        position = at;
        for (; left > 0; left--) {
            readVarintSlowly();
        }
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
    String readString(int encoding) throws JfrException {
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
    int skipString(int encoding) throws JfrException {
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
