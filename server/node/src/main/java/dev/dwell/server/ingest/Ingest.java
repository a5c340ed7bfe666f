package dev.dwell.server.ingest;

import dev.dwell.core.BadInputException;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.PushReply;
import dev.dwell.server.shared.AgentSettings;
import dev.dwell.server.store.UnavailableException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Admits batches, as far as there is room, and hands them to the intake. No method blocks. */
public final class Ingest implements AutoCloseable {
    /** The most bytes in requests that wait or are being worked on. Decoded, they take a few times as much. */
    public static final long MAX_PENDING_BYTES = Math.max(
            Protocol.MAX_BATCH_BYTES, Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16));

    private static final int MAX_PENDING_REQUESTS = 512;

    private final Intake intake;
    private final Retention retention;
    private final AgentMetrics agents;
    private final AgentSettings settings;
    private final MeterRegistry metrics;
    private final Counter batches;
    private final Counter bytes;

    private final ExecutorService pool = Executors.newFixedThreadPool(
            Runtime.getRuntime().availableProcessors(), task -> new Thread(task, "dwell-ingest"));

    private long pendingBytes;
    private int pendingRequests;

    public Ingest(
            Intake intake, Retention retention, AgentMetrics agents, AgentSettings settings, MeterRegistry metrics) {
        this.settings = settings;
        this.intake = intake;
        this.retention = retention;
        this.agents = agents;
        this.metrics = metrics;
        batches = metrics.counter("dwell.server.ingested.batches");
        bytes = metrics.counter("dwell.server.ingested.bytes");
    }

    /** Completes, once an encoded batch is durable, with the reply for its agent. */
    public CompletableFuture<PushReply> push(byte[] encoded) {
        return admit(encoded.length, () -> {
            Batch batch = retained(BatchRules.parse(encoded));
            String service = batch.getService();
            return counted(intake.accept(batch, encoded), batch, encoded.length)
                    .thenApply(duplicate ->
                            settings.replyTo(service).setDuplicate(duplicate).build());
        });
    }

    /** Like {@link #push}, for a request of this size in another tool's format, which {@code wrap} makes batches of. */
    public CompletableFuture<Void> pushWrapped(long size, Supplier<List<Batch>> wrap) {
        return admit(size, () -> {
            List<Batch> wrapped = wrap.get();
            wrapped.forEach(batch -> retained(BatchRules.check(batch)));
            return CompletableFuture.allOf(wrapped.stream().map(this::accept).toArray(CompletableFuture<?>[]::new));
        });
    }

    public Clock clock() {
        return retention.clock();
    }

    Retention retention() {
        return retention;
    }

    /** May block. */
    CompletableFuture<Boolean> accept(Batch batch) {
        return counted(intake.accept(retained(BatchRules.check(batch))), batch, batch.getSerializedSize());
    }

    private CompletableFuture<Boolean> counted(CompletableFuture<Boolean> accepted, Batch batch, int size) {
        Runnable report = agents.reportOf(batch);
        return accepted.thenApply(duplicate -> {
            if (!duplicate) {
                batches.increment();
                bytes.increment(size);
                report.run();
            }
            return duplicate;
        });
    }

    private Batch retained(Batch batch) {
        long endNanos = batch.getEndUnixNanos() + batch.getShiftNanos();
        retention.check(endNanos, endNanos, "");
        return batch;
    }

    private <T> CompletableFuture<T> admit(long size, Supplier<CompletableFuture<T>> work) {
        if (!reserve(size)) {
            metrics.counter("dwell.server.refused.batches", "reason", "overload")
                    .increment();
            return CompletableFuture.failedFuture(overloaded());
        }
        return CompletableFuture.completedFuture(work)
                .thenComposeAsync(Supplier::get, pool)
                .whenComplete((result, error) -> {
                    release(size);
                    if (error != null) {
                        String reason = error.getCause() instanceof BadInputException ? "invalid" : "unavailable";
                        metrics.counter("dwell.server.refused.batches", "reason", reason)
                                .increment();
                    }
                });
    }

    public static UnavailableException overloaded() {
        return UnavailableException.exhausted("the server is receiving more than it can store; try again later");
    }

    private synchronized boolean reserve(long size) {
        if (pendingRequests >= MAX_PENDING_REQUESTS
                || (pendingRequests > 0 && pendingBytes + size > MAX_PENDING_BYTES)) {
            return false;
        }
        pendingRequests++;
        pendingBytes += size;
        return true;
    }

    private synchronized void release(long size) {
        pendingRequests--;
        pendingBytes -= size;
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}
