package dev.dwell.jfr;

/** Numbers distinct longs 0, 1, 2... in the order in which they are added, without boxing. */
public final class LongIndex {
    // A key and its number plus one, side by side; 0 there marks a free slot.
    private long[] slots = new long[2 * 16];
    private int mask = 15;
    private int size;

    public int size() {
        return size;
    }

    /** The key's number, or -1. */
    public int find(long key) {
        return (int) slots[place(key) + 1] - 1;
    }

    /** The key's number; a new key gets the former {@link #size}. */
    public int add(long key) {
        int at = place(key);
        if (slots[at + 1] != 0) {
            return (int) slots[at + 1] - 1;
        }
        slots[at] = key;
        slots[at + 1] = ++size;
        if (size > mask >> 1) {
            grow();
        }
        return size - 1;
    }

    private int place(long key) {
        long[] table = slots;
        int slot = (int) (((key ^ key >>> 32) * 0x9E3779B97F4A7C15L) >>> 35) & mask;
        while (table[2 * slot + 1] != 0 && table[2 * slot] != key) {
            slot = (slot + 1) & mask;
        }
        return 2 * slot;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        mask = mask * 2 + 1;
        for (int from = 0; from < old.length; from += 2) {
            if (old[from + 1] != 0) {
                int at = place(old[from]);
                slots[at] = old[from];
                slots[at + 1] = old[from + 1];
            }
        }
    }
}
