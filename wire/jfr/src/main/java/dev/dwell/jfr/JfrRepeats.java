package dev.dwell.jfr;

import java.util.Arrays;

/**
 * Counts events of one type whose bytes are the same after their first field, the time. A sampler writes the same thread and
 * stack over and over, and comparing bytes costs a fraction of decoding them.
 */
final class JfrRepeats {
    /** The most distinct events to hold. More are decoded one by one. */
    private static final int MAX_ENTRIES = 1 << 19;

    /** An entry: the bytes after the time as two words; where the first such event's fields start and end; its count. */
    private static final int WIDTH = 4;

    private static final int PLACE = 2;
    private static final int COUNT = 3;
    private static final long TOP_BITS = 0x8080808080808080L;

    private long[] entries = new long[64 * WIDTH];
    /** Each entry's index plus one; 0 marks a free slot. */
    private int[] slots = new int[256];

    private int used;

    /** A time is nearly always as long as the last one. These are its bytes' top bits, and those of them that are set. */
    private long timeMask;

    private long timeBits = -1;
    private int timeLength;

    /** Counts an event, and says whether it could: one that is long, or near the end of the data, is left to the caller. */
    boolean add(byte[] data, int start, int end) {
        if (start > data.length - 24) {
            return false;
        }
        long time = (long) JfrInput.WORDS.get(data, start);
        if ((time & timeMask) != timeBits && !measure(time)) {
            return false;
        }
        int from = start + timeLength;
        int length = end - from;
        if (length < 1 || length > 15) {
            return false;
        }
        long low = (long) JfrInput.WORDS.get(data, from);
        long high = (long) length << 56;
        if (length > 8) {
            high |= (long) JfrInput.WORDS.get(data, from + 8) & (-1L >>> (128 - 8 * length));
        } else {
            low &= -1L >>> (64 - 8 * length);
        }
        long[] known = entries;
        int[] table = slots;
        for (int slot = hash(low, high); ; slot++) {
            int at = table[slot & (table.length - 1)] - 1;
            if (at < 0) {
                return insert(slot, low, high, (long) start << 32 | end);
            }
            if (known[at] == low && known[at + 1] == high) {
                known[at + COUNT]++;
                return true;
            }
        }
    }

    /** False if the varint is longer than this word. */
    private boolean measure(long time) {
        long ends = ~time & TOP_BITS;
        if (ends == 0) {
            return false;
        }
        timeLength = Long.numberOfTrailingZeros(ends) / 8 + 1;
        timeMask = TOP_BITS & (ends ^ (ends - 1));
        timeBits = time & timeMask;
        return true;
    }

    private static int hash(long low, long high) {
        return (int) ((((low ^ (low >>> 29)) + high * 0x85EBCA77C2B2AE63L) * 0x9E3779B97F4A7C15L) >>> 40);
    }

    private boolean insert(int slot, long low, long high, long place) {
        if (used == MAX_ENTRIES * WIDTH) {
            return false;
        }
        slots[slot & (slots.length - 1)] = used + 1;
        entries[used] = low;
        entries[used + 1] = high;
        entries[used + PLACE] = place;
        entries[used + COUNT] = 1;
        used += WIDTH;
        if (used == entries.length && used < MAX_ENTRIES * WIDTH) {
            grow();
        }
        return true;
    }

    private void grow() {
        entries = Arrays.copyOf(entries, entries.length * 2);
        slots = new int[slots.length * 2];
        for (int at = 0; at < used; at += WIDTH) {
            int slot = hash(entries[at], entries[at + 1]);
            while (slots[slot & (slots.length - 1)] != 0) {
                slot++;
            }
            slots[slot & (slots.length - 1)] = at + 1;
        }
    }

    /** The number of distinct events, which are in the order of first sight. */
    int size() {
        return used / WIDTH;
    }

    int start(int entry) {
        return (int) (entries[entry * WIDTH + PLACE] >>> 32);
    }

    int end(int entry) {
        return (int) entries[entry * WIDTH + PLACE];
    }

    long count(int entry) {
        return entries[entry * WIDTH + COUNT];
    }
}
