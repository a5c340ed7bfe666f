package dev.dwell.e2e.agent;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Threads that each use less CPU in a second than lies between two samples. With any argument, two more take turns at a lock. */
public final class LightThreads {
    public static final int THREADS = 20;
    public static final int BURSTS = 40;
    public static final int BURST_MILLIS = 2;
    public static final int SLEEP_MILLIS = 250;

    private LightThreads() {}

    public static void main(String[] arguments) {
        Lock lock = new ReentrantLock(true);
        for (int i = 0; i < 2 && arguments.length > 0; i++) {
            Work.start("contender", () -> contend(lock));
        }
        IntStream.range(0, THREADS)
                .mapToObj(number -> Work.start("light-" + number, LightThreads::bursts))
                .collect(Collectors.toList())
                .forEach(Work::join);
    }

    private static void contend(Lock lock) {
        while (true) {
            lock.lock();
            try {
                Work.sleep(20);
            } finally {
                lock.unlock();
            }
        }
    }

    private static void bursts() {
        for (int burst = 0; burst < BURSTS; burst++) {
            Work.burnCpu(BURST_MILLIS);
            Work.sleep(SLEEP_MILLIS);
        }
    }
}
