package com.shop;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps a draft basket for each visit. The fault: it is never removed when the visit ends, so the heap fills. */
final class Visits {
    private static final int BASKET_BYTES = 48 << 10;

    /** A real leak has no end. This one starts again at 300 MB, so that the demo can run all day. */
    private static final int MAX_BASKETS = 6_400;

    private static final Map<Long, byte[]> BASKETS = new ConcurrentHashMap<>();

    private final AtomicLong lastVisit = new AtomicLong();
    private final boolean fixed;

    Visits(boolean fixed) {
        this.fixed = fixed;
    }

    void visit() {
        long id = lastVisit.incrementAndGet();
        BASKETS.put(id, new byte[BASKET_BYTES]);
        if (fixed) {
            BASKETS.remove(id);
        } else if (id % MAX_BASKETS == 0) {
            BASKETS.clear();
        }
    }
}
