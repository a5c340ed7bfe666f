package dev.dwell.core.profile;

/** A hash table from a pair of non-negative ints to a positive int, without boxing. */
final class PairIndex {
    // Three ints a slot, side by side so that a probe touches one cache line. A value of 0 marks a free slot.
    private int[] slots = new int[3 * 64];
    private int mask = 63;
    private int size;

    /** The value already under this pair, or 0 after storing the given one. */
    int putIfAbsent(int first, int second, int value) {
        int[] table = slots;
        long mixed = (((long) first << 32) | second) * 0x9E3779B97F4A7C15L;
        for (int slot = (int) (mixed >>> 37) & mask; ; slot = (slot + 1) & mask) {
            int at = slot * 3;
            if (table[at + 2] == 0) {
                table[at] = first;
                table[at + 1] = second;
                table[at + 2] = value;
                if (++size > (mask >> 1) + (mask >> 3)) {
                    grow();
                }
                return 0;
            }
            if (table[at] == first && table[at + 1] == second) {
                return table[at + 2];
            }
        }
    }

    private void grow() {
        int[] old = slots;
        slots = new int[old.length * 2];
        mask = mask * 2 + 1;
        size = 0;
        for (int at = 0; at < old.length; at += 3) {
            if (old[at + 2] != 0) {
                putIfAbsent(old[at], old[at + 1], old[at + 2]);
            }
        }
    }
}
