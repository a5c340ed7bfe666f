package dev.dwell.core.slow;

import java.util.Arrays;

/**
 * Disjoint intervals of time, laid end to end. A position counts only the time inside them: with [0, 10) and [50, 70), the
 * moment 55 is at position 15.
 */
final class Intervals {
    private long[] starts = new long[4];
    private long[] positions = new long[5];
    private int size;

    interface Piece {
        void accept(long start, long end);
    }

    /** Intervals are added in order. An empty one is passed over. */
    void add(long start, long end) {
        if (start >= end) {
            return;
        }
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, 2 * size);
            positions = Arrays.copyOf(positions, 2 * size + 1);
        }
        starts[size] = start;
        positions[size + 1] = positions[size] + end - start;
        size++;
    }

    long length() {
        return positions[size];
    }

    /** The moment must be inside an interval. */
    long position(long moment) {
        int index = floor(starts, moment);
        return positions[index] + moment - starts[index];
    }

    /** Gives the stretches of real time that lie between two positions. */
    void between(long from, long to, Piece each) {
        for (int index = Math.max(0, floor(positions, from)); index < size && positions[index] < to; index++) {
            long shift = starts[index] - positions[index];
            each.accept(Math.max(from, positions[index]) + shift, Math.min(to, positions[index + 1]) + shift);
        }
    }

    private int floor(long[] values, long value) {
        int found = Arrays.binarySearch(values, 0, size, value);
        return found >= 0 ? found : -found - 2;
    }
}
