package dev.dwell.server.ingest;

import dev.dwell.core.BadInputException;
import dev.dwell.core.source.Interval;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.Node;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.UnavailableException;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decodes batches and writes them to a store. Those that arrive during one write share the next. */
public final class StoreIntake implements Intake {

    private final Store store;
    private final Duration pace;
    private final Enricher enricher = new Enricher();
    private final Timer latency;
    private final RequestMetrics requests;
    private final BlockingQueue<Pending> queue;
    private final Thread writer = new Thread(this::writeGroups, "dwell-writer");
    private volatile boolean closing;

    private record Pending(Interval batch, CompletableFuture<Boolean> duplicate) {}

    /**
     * @param pace the least time from one write to the next; a store's cost is mostly per write, not per batch
     * @param group the most batches in one write. As many again wait, decoded, for the next.
     */
    public StoreIntake(Store store, Duration pace, int group, Node node) {
        requests = node.requestMetrics();
        queue = new ArrayBlockingQueue<>(group);
        this.store = store;
        this.pace = pace;
        latency = Timer.builder("dwell.server.aggregation.latency")
                .publishPercentiles(0.5, 0.99)
                .register(node.metrics());
        writer.start();
    }

    @Override
    public CompletableFuture<Boolean> accept(Batch batch) {
        Timer.Sample begun = Timer.start();
        Pending pending = new Pending(enricher.decode(batch), new CompletableFuture<>());
        try {
            queue.put(pending);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("the server is stopping", e);
        }
        if (queue.remainingCapacity() == 0) {
            LockSupport.unpark(writer);
        }
        return pending.duplicate().whenComplete((duplicate, error) -> begun.stop(latency));
    }

    /**
     * Stores encoded batches in one write, and returns when that is done.
     *
     * @return for each batch that can never be stored, its index and the reason
     */
    public Map<Integer, String> storeAll(List<byte[]> encoded) {
        long begun = System.nanoTime();
        Map<Integer, String> refused = new ConcurrentHashMap<>();
        List<Interval> decoded = IntStream.range(0, encoded.size())
                .parallel()
                .boxed()
                .flatMap(index -> {
                    try {
                        return Stream.of(enricher.decode(BatchRules.parse(encoded.get(index))));
                    } catch (BadInputException e) {
                        refused.put(index, String.valueOf(e.getMessage()));
                        return Stream.<Interval>empty();
                    }
                })
                .toList();
        write(decoded);
        decoded.forEach(batch -> latency.record(Duration.ofNanos(System.nanoTime() - begun)));
        return refused;
    }

    private void writeGroups() {
        while (!closing || !queue.isEmpty()) {
            List<Pending> group = new ArrayList<>();
            try {
                Pending first = queue.poll(100, TimeUnit.MILLISECONDS);
                if (first == null) {
                    continue;
                }
                long next = System.nanoTime() + pace.toNanos();
                group.add(first);
                queue.drainTo(group);
                Set<Interval.Id> seen = write(group.stream().map(Pending::batch).toList());
                group.forEach(pending ->
                        pending.duplicate().complete(!seen.add(pending.batch().id())));
                if (queue.remainingCapacity() > 0) {
                    LockSupport.parkNanos(next - System.nanoTime());
                }
            } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
                // No batch of the group is known to be at fault, so each is worth sending again.
                Throwable failure =
                        e instanceof UnavailableException ? e : new UnavailableException("the store failed: " + e, e);
                group.forEach(pending -> pending.duplicate().completeExceptionally(failure));
            }
        }
    }

    private Set<Interval.Id> write(List<Interval> batches) {
        Set<Interval.Id> ids = new HashSet<>();
        List<Interval> distinct =
                batches.stream().filter(batch -> ids.add(batch.id())).toList();
        Set<Interval.Id> known = new HashSet<>(distinct.isEmpty() ? Set.of() : store.write(distinct));
        distinct.stream().filter(batch -> !known.contains(batch.id())).forEach(requests::add);
        return known;
    }

    @Override
    public void check() {
        store.checkWritable();
    }

    @Override
    public void close() {
        closing = true;
        try {
            writer.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
