package com.shop;

/** Reserves goods. The fault: a restock keeps the lock while it waits for the supplier, so orders wait too. */
final class Stock {
    private static final long SUPPLIER_MILLIS = 900;
    private static final int DELIVERY = 1000;

    private final boolean fixed;
    private long available = DELIVERY;

    Stock(boolean fixed) {
        this.fixed = fixed;
    }

    synchronized String reserve() {
        return "{\"left\":" + --available + "}";
    }

    String restock() throws InterruptedException {
        if (fixed) {
            return add(askSupplier());
        }
        synchronized (this) {
            return add(askSupplier());
        }
    }

    private synchronized String add(int delivered) {
        available += delivered;
        return "{\"left\":" + available + "}";
    }

    private static int askSupplier() throws InterruptedException {
        Thread.sleep(SUPPLIER_MILLIS);
        return DELIVERY;
    }
}
