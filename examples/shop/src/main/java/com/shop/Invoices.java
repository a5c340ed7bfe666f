package com.shop;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Prints invoices on a pool. The fault: the pool has one thread, and the jobs mostly wait for a printer. */
final class Invoices implements AutoCloseable {
    private static final long PRINT_MILLIS = 200;

    private final ExecutorService printers;

    Invoices(boolean fixed) {
        AtomicInteger count = new AtomicInteger();
        printers = Executors.newFixedThreadPool(
                fixed ? 16 : 1, job -> new Thread(job, "invoice-printer-" + count.incrementAndGet()));
    }

    String create(long order) throws InterruptedException, ExecutionException {
        return printers.submit(() -> print(order)).get();
    }

    @Override
    public void close() {
        printers.shutdownNow();
    }

    private static String print(long order) throws InterruptedException {
        Thread.sleep(PRINT_MILLIS);
        return "{\"invoice\":" + order + "}";
    }
}
