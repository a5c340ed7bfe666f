package dev.dwell.core.slow;

import java.util.List;
import java.util.function.ToLongFunction;

/** Binary search by a key. */
final class Sorted {
    private Sorted() {}

    /** The index of the last item whose key is at most the value; -1 if there is none. */
    static <T> int floor(List<T> items, ToLongFunction<T> key, long value) {
        int low = 0;
        int high = items.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (key.applyAsLong(items.get(middle)) <= value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }
}
