package dev.dwell.bench.gate;

import org.openjdk.jmh.annotations.Benchmark;

/** A JMH benchmark to gate. */
public class OrdersBenchmark {
    @Benchmark
    public void handle() {
        Orders.handle(1);
    }
}
