package dev.dwell.bench.hooks;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.RunnerException;

/**
 * What an agent adds to one task's way through a {@code ThreadPoolExecutor}, on both threads together. The worker is held
 * while the tasks are queued, so the two threads' costs add up and waking it hardly counts. A request hands over 10 tasks.
 * Each baseline is the same agent with the same requests, and without its hooks for executors.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(HandOverCostBench.REQUESTS * HandOverCostBench.TASKS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(1)
@State(Scope.Thread)
public class HandOverCostBench {
    static final int REQUESTS = 200;
    static final int TASKS = 10;

    private final ExecutorService shared = Executors.newFixedThreadPool(1);
    private final ExecutorService background = Executors.newFixedThreadPool(1);

    public static void main(String[] arguments) throws IOException, RunnerException {
        String name = HandOverCostBench.class.getName();
        String requests = "-Ddwell.request.methods=" + name + ".serve," + name + ".requestOfATask";
        String spans = "-Dotel.instrumentation.methods.include=" + name + "[serve]";
        System.out.println("| JDK | Agent | What | Time a task | Added |\n|---|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            Forks forks = new Forks(HandOverCostBench.class, jdk);
            try (Scratch folder = new Scratch()) {
                forks.print(
                        "Dwell",
                        forks.dwell(folder.resolve("all"), requests),
                        forks.dwell(folder.resolve("none"), requests, "-Ddwell.hooks=methods"));
            }
            forks.print(
                    "OpenTelemetry, no exporter",
                    forks.openTelemetry(spans),
                    forks.openTelemetry(spans, "-Dotel.instrumentation.executors.enabled=false"));
        }
    }

    @Setup
    public void useTheSharedPool() {
        serve();
        boolean hooked =
                System.getProperty("dwell.request.methods") != null && System.getProperty("dwell.hooks") == null;
        if (hooked && requestOfATask().equals(Dwell.current())) {
            throw new IllegalStateException("the hooks do not see the hand-overs");
        }
    }

    /** The request that a task finds itself in. */
    public Request requestOfATask() {
        return Work.get(shared.submit(Dwell::current));
    }

    @TearDown
    public void stopThePools() {
        shared.shutdown();
        background.shutdown();
    }

    @Benchmark
    public void insideARequest() {
        whileHeld(shared, this::serve);
    }

    @Benchmark
    public void outsideToAPoolOfRequests() {
        whileHeld(shared, () -> handOver(shared));
    }

    @Benchmark
    public void outsideToAnotherPool() {
        whileHeld(background, () -> handOver(background));
    }

    public void serve() {
        handOver(shared);
    }

    private static void whileHeld(ExecutorService pool, Runnable giver) {
        CompletableFuture<Boolean> queued = new CompletableFuture<>();
        CompletableFuture<Boolean> ran = new CompletableFuture<>();
        pool.execute(queued::join);
        for (int i = 0; i < REQUESTS; i++) {
            giver.run();
        }
        pool.execute(() -> ran.complete(true));
        queued.complete(true);
        ran.join();
    }

    private static void handOver(ExecutorService pool) {
        for (int i = 0; i < TASKS; i++) {
            pool.execute(new Chore());
        }
    }

    private static final class Chore implements Runnable {
        @Override
        public void run() {}
    }
}
