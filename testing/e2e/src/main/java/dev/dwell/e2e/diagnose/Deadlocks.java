package dev.dwell.e2e.diagnose;

import dev.dwell.e2e.agent.Work;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.ReentrantLock;

/** Deadlocks two platform threads on ReentrantLocks and, from JDK 25, two virtual threads on monitors. */
final class Deadlocks {
    private Deadlocks() {}

    static void plant() {
        ReentrantLock left = new ReentrantLock();
        ReentrantLock right = new ReentrantLock();
        CountDownLatch holding = new CountDownLatch(2);
        List<Thread> threads = new CopyOnWriteArrayList<>();
        threads.add(Work.start("platform-a", () -> lockBoth(left, right, holding)));
        threads.add(Work.start("platform-b", () -> lockBoth(right, left, holding)));
        boolean virtual = Runtime.version().feature() >= 25;
        if (virtual) {
            CountDownLatch entered = new CountDownLatch(2);
            ExecutorService executor = Work.virtualThreads();
            Object one = new Object();
            Object other = new Object();
            executor.execute(() -> enterBoth("virtual-a", one, other, entered, threads));
            executor.execute(() -> enterBoth("virtual-b", other, one, entered, threads));
        }
        while (!left.hasQueuedThreads()
                || !right.hasQueuedThreads()
                || (virtual
                        && threads.stream()
                                        .filter(thread -> thread.getState() == Thread.State.BLOCKED)
                                        .count()
                                < 2)) {
            Work.sleep(10);
        }
    }

    private static void lockBoth(ReentrantLock first, ReentrantLock second, CountDownLatch holding) {
        first.lock();
        meet(holding);
        second.lock();
    }

    private static void enterBoth(
            String name, Object first, Object second, CountDownLatch entered, List<Thread> threads) {
        Thread.currentThread().setName(name);
        threads.add(Thread.currentThread());
        synchronized (first) {
            meet(entered);
            synchronized (second) {
                throw new IllegalStateException(name + " was to wait for ever");
            }
        }
    }

    private static void meet(CountDownLatch both) {
        both.countDown();
        while (both.getCount() > 0) {
            Work.sleep(1);
        }
    }
}
