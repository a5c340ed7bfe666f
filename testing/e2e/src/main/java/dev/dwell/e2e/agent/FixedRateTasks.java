package dev.dwell.e2e.agent;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Short tasks whose period is a whole number of kernel ticks. It prints their CPU time by the threads' own clocks. */
public final class FixedRateTasks {
    private static final int THREADS = 8;
    private static final int ROUNDS = 400;
    private static final long PERIOD_NANOS = 20_000_000;
    private static final long WORK_NANOS = 400_000;

    private FixedRateTasks() {}

    public static void main(String[] arguments) {
        LongAdder cpuNanos = new LongAdder();
        List<Thread> threads = new ArrayList<>();
        long start = System.nanoTime();
        for (int number = 0; number < THREADS; number++) {
            long first = start + number * PERIOD_NANOS / THREADS;
            threads.add(Work.start("task-" + number, () -> {
                repeatFrom(first);
                cpuNanos.add(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
            }));
        }
        threads.forEach(Work::join);
        System.out.println(cpuNanos);
    }

    private static void repeatFrom(long first) {
        for (long due = first; due - first < ROUNDS * PERIOD_NANOS; due += PERIOD_NANOS) {
            LockSupport.parkNanos(due - System.nanoTime());
            for (long from = System.nanoTime(); System.nanoTime() - from < WORK_NANOS; ) {
                Work.spin(1000);
            }
        }
    }
}
