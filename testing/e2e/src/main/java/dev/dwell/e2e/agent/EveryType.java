package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Deflater;

/** Does a known amount of each thing that the agent can profile, each in a request and a method named for it. */
public final class EveryType {
    public static final int CPU_MILLIS = 1000;
    public static final int DEPTH = 300;
    public static final long ALLOCATED_BYTES = 1L << 30;
    public static final int EXCEPTIONS = 200;
    public static final int EXCEPTION_STORM = 300_000;

    private static final int WAIT_MILLIS = 60;
    private static final int WAITS = 10;

    private EveryType() {}

    /** Prints the time that it measured itself for whatever depends on the scheduler. */
    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            throwMany(EXCEPTION_STORM);
            return;
        }
        ExecutorService idle = Executors.newSingleThreadExecutor();
        Work.get(idle.submit(() -> {}));
        inRequest("compute", () -> descend(DEPTH));
        // Before the flood of allocation, at which the sampler restarts and can miss a short wait.
        inRequest("monitor", EveryType::enterMonitor);
        inRequest("lock", EveryType::takeLock);
        inRequest("compress", EveryType::compress);
        inRequest("allocate", EveryType::allocate);
        inRequest("nap", EveryType::nap);
        inRequest("throw", () -> throwMany(EXCEPTIONS));
        collectGarbage();
        Work.get(idle.submit(() -> {}));
        idle.shutdown();
    }

    private static void inRequest(String name, Runnable work) {
        long start = System.nanoTime();
        try (Request request = Dwell.request(name)) {
            request.trace("trace-of-" + name, "1").label("step", name);
            work.run();
        }
        System.out.println(name + " " + (System.nanoTime() - start));
    }

    private static void descend(int depth) {
        if (depth == 0) {
            Work.burnCpu(CPU_MILLIS);
        } else {
            descend(depth - 1);
        }
    }

    private static void compress() {
        byte[] text = new byte[1 << 20];
        new Random(1).nextBytes(text);
        for (int i = 0; i < 15; i++) {
            Deflater deflater = new Deflater();
            deflater.setInput(text);
            deflater.finish();
            Work.sink = deflater.deflate(new byte[text.length * 2]);
            deflater.end();
        }
    }

    /** With its header each array takes 1 KB. */
    private static void allocate() {
        for (long i = 0; i < ALLOCATED_BYTES / 1024; i++) {
            Work.sink = new long[126];
        }
    }

    private static void enterMonitor() {
        Ledger ledger = new Ledger();
        contend(work -> {
            synchronized (ledger) {
                work.run();
            }
        });
    }

    private static void takeLock() {
        Lock lock = new ReentrantLock();
        contend(work -> {
            lock.lock();
            try {
                work.run();
            } finally {
                lock.unlock();
            }
        });
    }

    private static void contend(Consumer<Runnable> locked) {
        Thread waiter = Thread.currentThread();
        for (int i = 0; i < WAITS; i++) {
            AtomicBoolean held = new AtomicBoolean();
            Work.start(
                    "holder",
                    () -> locked.accept(() -> {
                        held.set(true);
                        while (waiter.getState() == Thread.State.RUNNABLE) {
                            Thread.onSpinWait();
                        }
                        Work.sleep(WAIT_MILLIS);
                    }));
            while (!held.get()) {
                Thread.onSpinWait();
            }
            locked.accept(() -> {});
        }
    }

    /** The least time for which each kind of lock is waited for. */
    public static long lockNanos() {
        return WAITS * WAIT_MILLIS * 1_000_000L;
    }

    private static void nap() {
        Work.sleep(1500);
    }

    private static void throwMany(int count) {
        for (int i = 0; i < count; i++) {
            try {
                throw new OutOfStock();
            } catch (OutOfStock e) {
                Work.sink = e;
            }
        }
    }

    private static void collectGarbage() {
        List<int[]> live = Stream.generate(() -> new int[2]).limit(1_000_000).collect(Collectors.toList());
        for (int i = 0; i < 5; i++) {
            System.gc();
        }
        Work.sink = live;
    }

    private static final class Ledger {}

    private static final class OutOfStock extends Exception {
        private static final long serialVersionUID = 1;
    }
}
