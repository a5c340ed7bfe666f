package com.shop;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;

/** Scores every purchase against a customer. The fault: walking a large HashSet misses the cache at every step. */
final class Recommendations {
    private static final int PURCHASES = 600_000;

    private final Set<Long> purchases = new HashSet<>();
    private final long[] packedPurchases;
    private final boolean fixed;

    Recommendations(boolean fixed) {
        this.fixed = fixed;
        new Random(1).longs(PURCHASES).forEach(purchases::add);
        packedPurchases = purchases.stream().mapToLong(Long::longValue).toArray();
    }

    String forCustomer(long customer) {
        return "{\"similarPurchases\":" + (fixed ? countInArray(customer) : countInSet(customer)) + "}";
    }

    private int countInSet(long customer) {
        int similar = 0;
        for (long purchase : purchases) {
            similar += similarity(purchase, customer);
        }
        return similar;
    }

    private int countInArray(long customer) {
        int similar = 0;
        for (long purchase : packedPurchases) {
            similar += similarity(purchase, customer);
        }
        return similar;
    }

    private static int similarity(long purchase, long customer) {
        return ((purchase ^ customer) & 0xff) == 0 ? 1 : 0;
    }
}
