package dev.dwell.bench.agent;

import dev.dwell.e2e.agent.Work;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Keeps every core busy with short-lived objects, forty frames deep. */
final class Allocators {
    private static final int DEPTH = 40;

    private final LongAdder operations = new LongAdder();
    private final List<Thread> threads = new ArrayList<>();

    Allocators() {
        for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
            threads.add(Work.start("allocator-" + i, () -> {
                while (true) {
                    descend(DEPTH);
                    operations.increment();
                }
            }));
        }
    }

    long operations() {
        return operations.sum();
    }

    long cpuNanos() {
        return threads.stream()
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }

    private static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
            return;
        }
        Map<Integer, byte[]> rows = new HashMap<>();
        for (int i = 0; i < 500; i++) {
            rows.put(i * 31, new byte[32 + (i & 127)]);
        }
        Work.sink = rows;
    }
}
