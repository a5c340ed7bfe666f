package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Waits for a monitor and for a lock for seconds, and prints for how long. A third wait never ends. */
public final class LongWaits {
    private static final Object MONITOR = new Object();
    private static final Lock LOCK = new ReentrantLock();
    private static final Lock NEVER_FREE = new ReentrantLock();

    private LongWaits() {}

    public static void main(String[] arguments) {
        List<Thread> waiters;
        long start;
        NEVER_FREE.lock();
        Work.start("stuck", LongWaits::waitForEver);
        synchronized (MONITOR) {
            LOCK.lock();
            try {
                waiters = List.of(
                        Work.start("first", LongWaits::enterMonitor), Work.start("second", LongWaits::takeLock));
                start = System.nanoTime();
                Work.sleep(4000);
            } finally {
                LOCK.unlock();
            }
        }
        waiters.forEach(Work::join);
        System.out.println(System.nanoTime() - start);
        System.exit(0);
    }

    private static void enterMonitor() {
        try (Request request = Dwell.request("monitor")) {
            synchronized (MONITOR) {
                Work.sink = request;
            }
        }
    }

    private static void takeLock() {
        LOCK.lock();
    }

    private static void waitForEver() {
        NEVER_FREE.lock();
    }
}
