package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.otel.DwellOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.StampedLock;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Serves the kinds of request that its first argument lists, or {@code all} at once, and keeps nothing of any. It holds as many
 * megabytes as a second argument says. Prints the most live heap that it saw besides, in bytes, which is thus nearly all the agent's.
 */
public final class HeavyRequests {
    private static final long RUN_NANOS = 8_000_000_000L;
    private static final int SLOW_THREADS = 40;
    private static final int DEEP = 950;
    private static final StampedLock LOCK = new StampedLock();
    private static final ExecutorService POOL = Executors.newFixedThreadPool(2);
    private static final Tracer TRACER =
            DwellOpenTelemetry.install(SdkTracerProvider.builder()).build().get("test");

    private static final Map<String, IntConsumer> KINDS = Map.of(
            "dropped-spans", HeavyRequests::dropSpan,
            "dropped-client-spans", HeavyRequests::dropClientSpan,
            "dropped-requests", number -> Dwell.begin("job").label("query", number + "q".repeat(900)),
            "dropped-futures", HeavyRequests::dropFutures,
            "long-names", number -> Dwell.request(number + "n".repeat(50_000)).close(),
            "long-labels", number -> withLabels(number, () -> Work.burnCpu(2)),
            "many-hand-overs", number -> handOver(number, 400),
            "slow-with-labels", number -> withLabels(number, () -> Work.sleep(600)),
            "slow-with-calls", number -> makeCalls(number, 200),
            "slow-with-tasks", number -> makeTasks(number, 200));

    /** These are not part of {@code all}. */
    private static final Map<String, IntConsumer> DEEP_KINDS = Map.of(
            "deep-hand-overs", number -> handOver(number, DEEP),
            "slow-with-deep-stages", HeavyRequests::addStages,
            "slow-with-deep-calls", number -> makeCalls(number, DEEP),
            "slow-with-deep-tasks", number -> makeTasks(number, DEEP),
            "slow-with-deep-locks", HeavyRequests::waitForLock,
            "slow-in-varied-stacks", number -> wander(DEEP),
            "slow-in-endless-stacks", number -> wander(4 * DEEP));

    private static byte[][] held = {};

    private HeavyRequests() {}

    public static void main(String[] arguments) {
        Set<String> kinds = arguments[0].equals("all") ? KINDS.keySet() : Set.of(arguments[0].split(","));
        int heldMegabytes = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 0;
        held = new byte[heldMegabytes << 6][16 << 10];
        AtomicInteger numbers = new AtomicInteger();
        long until = System.nanoTime() + RUN_NANOS;
        List<Thread> servers = kinds.stream()
                .flatMap(kind -> Collections.nCopies(
                        kind.startsWith("slow") ? SLOW_THREADS : 1,
                        Objects.requireNonNull(KINDS.getOrDefault(kind, DEEP_KINDS.get(kind))))
                        .stream())
                .map(serve -> Work.start("server", () -> {
                    while (System.nanoTime() < until) {
                        serve.accept(numbers.getAndIncrement());
                        LockSupport.parkNanos(50_000);
                    }
                }))
                .collect(Collectors.toList());
        long mostBytes = 0;
        while (System.nanoTime() < until) {
            Work.sleep(500);
            System.gc();
            mostBytes = Math.max(mostBytes, liveBytes());
        }
        servers.forEach(Work::join);
        POOL.shutdown();
        System.out.print(mostBytes - ((long) held.length << 14));
    }

    private static long liveBytes() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    private static void dropSpan(int number) {
        Work.sink = TRACER.spanBuilder("job")
                .setAttribute("body", number + "b".repeat(4000))
                .startSpan();
    }

    private static void dropClientSpan(int number) {
        inSpan("job", () -> Work.sink = call("query"));
    }

    private static void dropFutures(int number) {
        try (Request request = Dwell.request("job").label("user", number + "u".repeat(200))) {
            Work.sink = new CompletableFuture<String>().thenApply(String::trim);
        }
    }

    private static void withLabels(int number, Runnable work) {
        try (Request request = Dwell.request("job")) {
            for (int i = 0; i < 32; i++) {
                request.label("key" + i, number + "v".repeat(1000));
            }
            work.run();
        }
    }

    private static void handOver(int number, int depth) {
        try (Request request = Dwell.request("job " + number % 1000)) {
            atDepth(depth, () -> Work.get(POOL.submit(() -> Work.burnCpu(1))));
        }
    }

    private static void makeCalls(int number, int depth) {
        inSpan("job " + number % 20, () -> {
            Work.sleep(120);
            atDepth(
                    depth,
                    () -> IntStream.range(0, 200)
                            .forEach(i -> call("query " + i % 40).end()));
            Work.sleep(400);
        });
    }

    private static void makeTasks(int number, int depth) {
        try (Request request = Dwell.request("job " + number % 20)) {
            Work.sleep(120);
            atDepth(
                    depth,
                    () -> IntStream.range(0, 200)
                            .mapToObj(i -> POOL.submit(() -> LockSupport.parkNanos(20_000)))
                            .collect(Collectors.toList())
                            .forEach(Work::get));
            Work.sleep(400);
        }
    }

    /** The stages come from different places, so that no one stack can stand for them. */
    private static void addStages(int number) {
        try (Request request = Dwell.request("job " + number % 20)) {
            Work.sleep(120);
            CompletableFuture<String> answer = new CompletableFuture<>();
            for (int i = 0; i < 100; i++) {
                alongRandomPath(DEEP, () -> Work.sink = answer.thenApply(String::trim));
                Work.sleep(5);
            }
            Work.sleep(1000);
            answer.complete("");
        }
    }

    private static void waitForLock(int number) {
        try (Request request = Dwell.request("job")) {
            atDepth(DEEP, () -> {
                long stamp = LOCK.writeLock();
                Work.sleep(1);
                LOCK.unlockWrite(stamp);
            });
        }
    }

    /** Like a recursive parser, it is hardly ever in the same stack twice. */
    private static void wander(int depth) {
        try (Request request = Dwell.request("job")) {
            for (int i = 0; i < 12; i++) {
                alongRandomPath(depth, () -> Work.sleep(50));
            }
        }
    }

    private static void alongRandomPath(int frames, Runnable work) {
        if (frames == 0) {
            work.run();
        } else if (ThreadLocalRandom.current().nextBoolean()) {
            alongRandomPath(frames - 1, work);
        } else {
            alongRandomPath(Math.max(0, frames - 1), work);
        }
    }

    private static Span call(String name) {
        return TRACER.spanBuilder(name).setSpanKind(SpanKind.CLIENT).startSpan();
    }

    private static void inSpan(String name, Runnable work) {
        Span span = TRACER.spanBuilder(name).startSpan();
        try (Scope scope = span.makeCurrent()) {
            work.run();
        }
        span.end();
    }

    private static void atDepth(int frames, Runnable work) {
        if (frames == 0) {
            work.run();
        } else {
            atDepth(frames - 1, work);
        }
    }
}
