package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;

/**
 * Waits, computes and allocates on virtual threads. Each case is a request with a method of the same name, and prints the
 * nanoseconds that its threads waited by their own clock. Before JDK 21 only the case on platform threads runs.
 */
// Its locks guard nothing: they are only there to be waited for.
@SuppressWarnings({"LockNotBeforeTry", "StaticGuardedByInstance", "FutureReturnValueIgnored"})
public final class VirtualWork {
    private static final int WAITERS = 3;
    static final long STAGGER_MILLIS = 150;
    private static final long ENDLESS_MILLIS = 1500;
    private static final Map<String, Long> WAITED = new ConcurrentHashMap<>();
    private static final Lock PINNING = new ReentrantLock();

    private VirtualWork() {}

    public static void main(String[] arguments) {
        Lock stamped = new StampedLock().asWriteLock();
        ExecutorService platform = Executors.newCachedThreadPool();
        holding(stamped, () -> arrive(platform, "stampedOnPlatform", () -> stampedOnPlatform(stamped)));
        platform.shutdown();
        if (Runtime.version().feature() >= 21) {
            onVirtualThreads(Work.virtualThreads());
        }
        report();
    }

    private static void report() {
        WAITED.forEach((name, nanos) -> System.out.println(name + " " + nanos));
    }

    private static void onVirtualThreads(ExecutorService threads) {
        Lock reentrant = new ReentrantLock();
        holding(reentrant, () -> arrive(threads, "reentrant", () -> reentrant(reentrant)));
        StampedLock stamped = new StampedLock();
        holding(stamped.asWriteLock(), () -> arrive(threads, "stamped", () -> stamped(stamped.asReadLock())));
        holding(PINNING, () -> {
            Future<?> pinned = submit(threads, "pinned", () -> Work.sink = Pinned.DONE);
            Work.sleep(WAITERS * STAGGER_MILLIS);
            return List.of(pinned);
        });
        Object monitor = new Object();
        List<Future<?>> entering;
        synchronized (monitor) {
            entering = arrive(threads, "monitor", () -> monitor(monitor));
        }
        entering.forEach(Work::get);

        Future<?> idle = submit(threads, "idle", VirtualWork::idle);
        Semaphore permit = new Semaphore(1);
        List<Future<?>> all = new ArrayList<>(List.of(idle));
        for (int i = 0; i < 200; i++) {
            all.add(submit(threads, "crowd", () -> crowd(permit)));
        }
        all.forEach(Work::get);

        for (int i = 0; i < 20; i++) {
            all.add(submit(threads, "left", () -> repeat(150, VirtualWork::left)));
            all.add(submit(threads, "right", () -> repeat(150, VirtualWork::right)));
        }
        all.forEach(Work::get);
        Work.get(Work.get(threads.submit(() -> handOver(threads))));
        neverEnd(threads);
    }

    /** The request ends at once, and its work goes on. */
    private static Future<?> handOver(ExecutorService threads) {
        try (Request request = Dwell.request("outlived")) {
            Work.sink = request;
            return threads.submit(() -> repeat(2000, VirtualWork::outlived));
        }
    }

    private static void neverEnd(ExecutorService threads) {
        Lock held = new ReentrantLock();
        held.lock();
        Object monitor = new Object();
        synchronized (monitor) {
            long start = System.nanoTime();
            Work.sink = submit(threads, "endless", () -> endless(held));
            Work.sink = submit(threads, "endlessMonitor", () -> endlessMonitor(monitor));
            Work.sleep(ENDLESS_MILLIS);
            WAITED.put("endless", System.nanoTime() - start);
            report();
            System.exit(0);
        }
    }

    private interface Waiters {
        List<Future<?>> start();
    }

    private static void holding(Lock lock, Waiters waiters) {
        List<Future<?>> waiting;
        lock.lock();
        try {
            waiting = waiters.start();
        } finally {
            lock.unlock();
        }
        waiting.forEach(Work::get);
    }

    /** One after another, so that a wait with another's start time has the wrong length. */
    private static List<Future<?>> arrive(ExecutorService threads, String name, Runnable body) {
        List<Future<?>> waiting = new ArrayList<>();
        for (int i = 0; i < WAITERS; i++) {
            waiting.add(submit(threads, name, body));
            Work.sleep(STAGGER_MILLIS);
        }
        return waiting;
    }

    private static Future<?> submit(ExecutorService threads, String name, Runnable body) {
        return threads.submit(() -> {
            try (Request request = Dwell.request(name)) {
                Work.sink = request;
                body.run();
            }
        });
    }

    private static void waited(String name, long start) {
        WAITED.merge(name, System.nanoTime() - start, Long::sum);
    }

    private static void pass(String name, Lock lock) {
        long start = System.nanoTime();
        lock.lock();
        lock.unlock();
        waited(name, start);
    }

    private static void stampedOnPlatform(Lock lock) {
        pass("stampedOnPlatform", lock);
    }

    private static void stamped(Lock lock) {
        pass("stamped", lock);
    }

    private static void reentrant(Lock lock) {
        pass("reentrant", lock);
    }

    private static void endless(Lock lock) {
        pass("endless", lock);
    }

    private static void endlessMonitor(Object monitor) {
        synchronized (monitor) {
            Work.sink = monitor;
        }
    }

    private static boolean pinned() {
        pass("pinned", PINNING);
        return true;
    }

    private static void monitor(Object monitor) {
        long start = System.nanoTime();
        synchronized (monitor) {
            Work.sink = monitor;
        }
        waited("monitor", start);
    }

    /** Far more waits than are sampled. */
    private static void crowd(Semaphore permit) {
        long nanos = 0;
        for (int i = 0; i < 20; i++) {
            long start = System.nanoTime();
            permit.acquireUninterruptibly();
            nanos += System.nanoTime() - start;
            Thread.yield();
            Work.spin(10_000);
            permit.release();
            Thread.yield();
        }
        WAITED.merge("crowd", nanos, Long::sum);
    }

    /** Waits for work, in ways that are no wait for a lock. */
    @SuppressWarnings("WaitNotInLoop")
    private static void idle() {
        Lock lock = new ReentrantLock();
        Condition work = lock.newCondition();
        Object monitor = new Object();
        lock.lock();
        try {
            Work.sink = work.awaitNanos(STAGGER_MILLIS * 1_000_000);
            Work.sink = new CountDownLatch(1).await(STAGGER_MILLIS, TimeUnit.MILLISECONDS);
            synchronized (monitor) {
                monitor.wait(STAGGER_MILLIS);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        } finally {
            lock.unlock();
        }
    }

    private static void left() {
        turn();
    }

    private static void right() {
        turn();
    }

    private static void outlived() {
        turn();
    }

    private static void turn() {
        Work.spin(100_000);
        Work.sink = new byte[32 << 10];
    }

    /** Each turn is far shorter than the time between samples, and the next may be on another carrier. */
    private static void repeat(int times, Runnable turn) {
        for (int i = 0; i < times; i++) {
            turn.run();
            Thread.yield();
        }
    }

    /** A virtual thread cannot leave its carrier inside a class initialiser, on any JDK. */
    private static final class Pinned {
        static final boolean DONE = pinned();
    }
}
