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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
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
            "many-hand-overs", HeavyRequests::handOver,
            "slow-with-labels", number -> withLabels(number, () -> Work.sleep(600)),
            "slow-with-calls", HeavyRequests::makeCalls,
            "slow-with-tasks", HeavyRequests::makeTasks);

    private static byte[][] held = {};

    private HeavyRequests() {}

    public static void main(String[] arguments) {
        Set<String> kinds = arguments[0].equals("all") ? KINDS.keySet() : Set.of(arguments[0].split(","));
        int heldMegabytes = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 0;
        held = new byte[heldMegabytes << 6][16 << 10];
        AtomicInteger numbers = new AtomicInteger();
        long until = System.nanoTime() + RUN_NANOS;
        List<Thread> servers = kinds.stream()
                .flatMap(
                        kind -> Collections.nCopies(
                                kind.startsWith("slow") ? SLOW_THREADS : 1, Objects.requireNonNull(KINDS.get(kind)))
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

    private static void handOver(int number) {
        try (Request request = Dwell.request("job " + number % 1000)) {
            atDepth(400, () -> Work.get(POOL.submit(() -> Work.burnCpu(1))));
        }
    }

    private static void makeCalls(int number) {
        inSpan("job " + number % 20, () -> {
            Work.sleep(120);
            atDepth(
                    200,
                    () -> IntStream.range(0, 200)
                            .forEach(i -> call("query " + i % 40).end()));
            Work.sleep(400);
        });
    }

    private static void makeTasks(int number) {
        try (Request request = Dwell.request("job " + number % 20)) {
            Work.sleep(120);
            atDepth(
                    200,
                    () -> IntStream.range(0, 200)
                            .mapToObj(i -> POOL.submit(() -> LockSupport.parkNanos(20_000)))
                            .collect(Collectors.toList())
                            .forEach(Work::get));
            Work.sleep(400);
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
