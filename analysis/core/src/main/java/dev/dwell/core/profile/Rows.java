package dev.dwell.core.profile;

import dev.dwell.core.BadInputException;
import java.util.Arrays;

/** The columns behind a profile. Written by one builder, then only read. */
final class Rows {
    final boolean timed;
    int scale;
    int size;
    int[] stack = new int[16];
    int[] context = new int[16];
    long[] weight = new long[16];
    long[] count = new long[16];
    long[] time;
    long totalWeight;
    long totalCount;

    Rows(boolean timed, int scale) {
        this.timed = timed;
        this.scale = scale;
        time = new long[timed ? 16 : 0];
    }

    /** Shares the other columns. */
    Rows withTimes(long[] times) {
        Rows moved = new Rows(true, scale);
        moved.size = size;
        moved.stack = stack;
        moved.context = context;
        moved.weight = weight;
        moved.count = count;
        moved.time = times;
        moved.totalWeight = totalWeight;
        moved.totalCount = totalCount;
        return moved;
    }

    void append(int node, int contextId, long addedWeight, long addedCount, long unixNanos) {
        if (size == stack.length) {
            grow();
        }
        stack[size] = node;
        context[size] = contextId;
        if (timed) {
            time[size] = unixNanos;
        }
        increase(size++, addedWeight, addedCount);
    }

    private void grow() {
        int capacity = size + (size >> 1);
        stack = Arrays.copyOf(stack, capacity);
        context = Arrays.copyOf(context, capacity);
        weight = Arrays.copyOf(weight, capacity);
        count = Arrays.copyOf(count, capacity);
        time = timed ? Arrays.copyOf(time, capacity) : time;
    }

    void increase(int row, long addedWeight, long addedCount) {
        totalWeight += addedWeight;
        totalCount += addedCount;
        if ((addedWeight | addedCount | totalWeight | totalCount) < 0) {
            throw (addedWeight | addedCount) < 0 ? new BadInputException("a sample has a negative weight") : overflow();
        }
        weight[row] += addedWeight;
        count[row] += addedCount;
    }

    void rescale(int wanted) {
        for (; scale < wanted; scale++) {
            totalWeight = times(totalWeight, 10);
            for (int row = 0; row < size; row++) {
                weight[row] *= 10;
            }
        }
    }

    static long times(long weight, long factor) {
        if (weight > Long.MAX_VALUE / factor) {
            throw overflow();
        }
        return weight * factor;
    }

    private static BadInputException overflow() {
        return new BadInputException("the weights add up to more than 2^63, the most that a profile can hold");
    }
}
