package dev.dwell.jfr;

import java.util.Arrays;

/** Where each constant of one type lies in its chunk. Ids mean nothing in another chunk. */
public final class JfrPool {
    private final LongIndex slots = new LongIndex();
    private int[] positions = new int[0];

    /** The first definition of an id stands. */
    void add(long id, int position) {
        int known = slots.size();
        if (slots.add(id) == known) {
            if (known == positions.length) {
                positions = Arrays.copyOf(positions, Math.max(16, known * 2));
            }
            positions[known] = position;
        }
    }

    public int size() {
        return slots.size();
    }

    /** A number below {@link #size} by which callers can keep what they derive from a constant; -1 if there is none. */
    public int slot(long id) {
        return slots.find(id);
    }

    public int position(int slot) {
        return positions[slot];
    }
}
