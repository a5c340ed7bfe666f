package dev.dwell.agent.export;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.DirectMemory;
import dev.dwell.agent.jvm.HeapCanary;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.PushReply;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Sends batches at least once, oldest first. While the server is away it keeps the newest that fit in the backlog. */
public final class ServerSink implements Sink {
    /** The log topic of batches that do not arrive, whatever the cause. */
    public static final String UNDELIVERED = "undelivered";

    private static final long FIRST_BACKOFF_NANOS = 250_000_000;
    private static final long LONGEST_BACKOFF_NANOS = 10_000_000_000L;
    private static final int FAILURES_BEFORE_DOUBT = 4;
    private static final int PASSES_BEFORE_DROP = 3;

    private final Settings settings;
    private final Health health;
    private final Consumer<PushReply> replies;
    private final LongSupplier clock;
    private final Backlog backlog;
    private final Thread thread = Daemons.create("exporter", () -> Daemons.outliveFullHeap(this::run));
    private final HeapCanary canary = new HeapCanary();

    private boolean hasDelivered;
    private boolean lacksDirectMemory;
    private volatile @Nullable IngestClient client;
    private volatile boolean closing;

    public ServerSink(Settings settings, Health health, Consumer<PushReply> replies, LongSupplier clock) {
        this.clock = clock;
        this.replies = replies;
        this.settings = settings;
        long size = settings.number(Setting.BUFFER_SIZE);
        this.backlog = new Backlog(settings.has(Setting.BUFFER_SIZE) ? size : HeapShare.atMost(size), health);
        this.health = health;
        thread.start();
    }

    @Override
    public void accept(Batch batch) {
        backlog.add(batch.toByteArray());
        LockSupport.unpark(thread);
        IngestClient open = client;
        if (open != null) {
            open.cancelIfOverdue();
        }
    }

    @Override
    public void close(long deadline) {
        closing = true;
        LockSupport.unpark(thread);
        Daemons.joinWhileAtWork(thread, settings.number(Setting.EXIT_WAIT), deadline);
        if (thread.isAlive()) {
            complain("it did not answer before the JVM's exit");
        }
        IngestClient open = client;
        if (open != null) {
            open.close();
        }
    }

    private void run() {
        long backoff = FIRST_BACKOFF_NANOS;
        int failures = 0;
        byte[] batch = null;
        while (true) {
            // Read first, so that a batch accepted just before closing is still seen, and gets one more try.
            boolean lastTry = closing;
            backlog.forgetFreed();
            batch = batch == null ? backlog.takeOldest() : batch;
            if (batch == null && lastTry) {
                return;
            } else if (batch == null) {
                Daemons.pause(LONGEST_BACKOFF_NANOS);
            } else if (send(batch) || (++failures >= FAILURES_BEFORE_DOUBT && getPast(batch))) {
                batch = null;
                failures = 0;
                backoff = FIRST_BACKOFF_NANOS;
            } else if (lastTry) {
                return;
            } else {
                long until = System.nanoTime() + ThreadLocalRandom.current().nextLong(backoff / 2, backoff);
                while (!closing && until - System.nanoTime() > 0) {
                    Daemons.pause(until - System.nanoTime());
                }
                backoff = Math.min(LONGEST_BACKOFF_NANOS, backoff * 2);
            }
        }
    }

    /**
     * A proxy may refuse one batch for good, with any answer at all. So the newest are sent past it, and it is dropped
     * once several got through, each between two of its own failures. False if it is to be tried again.
     */
    private boolean getPast(byte[] doubted) {
        if (backlog.size() < PASSES_BEFORE_DROP) {
            return false;
        }
        for (int passed = 0; passed < PASSES_BEFORE_DROP; passed++) {
            Backlog.Kept newest = backlog.newest();
            byte[] other = newest == null ? null : newest.get();
            if (newest == null || other == null || !send(other)) {
                return false;
            }
            backlog.remove(newest);
            if (send(doubted)) {
                return true;
            }
        }
        refused("later ones get through, but this one of " + doubted.length + " bytes does not");
        return true;
    }

    /** False if the batch should be sent again. */
    private boolean send(byte[] batch) {
        // The first delivery initializes a hundred classes, some of them the JDK's. A full heap would break those for
        // good.
        if (!hasDelivered && !closing && canary.isCleared() && !HeapShare.hasRoom()) {
            return false;
        }
        try {
            // Where a socket finds no direct memory, the JDK forces a full collection before it gives up.
            if (lacksDirectMemory && !DirectMemory.hasRoomForChannels()) {
                return false;
            }
            lacksDirectMemory = false;
            IngestClient open = client;
            if (open == null) {
                open = new IngestClient(settings, clock);
                client = open;
            }
            long start = System.nanoTime();
            replies.accept(open.push(batch));
            hasDelivered = true;
            health.export.add(System.nanoTime() - start);
            health.exportedBytes.addAndGet(batch.length);
            return true;
        } catch (PushException e) {
            if (e.isFinal) {
                refused(e.getMessage());
            } else {
                complain(e.getMessage());
            }
            return e.isFinal;
        } catch (Throwable e) {
            lacksDirectMemory = e instanceof OutOfMemoryError
                    && String.valueOf(e.getMessage()).contains("direct buffer");
            complain(e.toString());
            return false;
        }
    }

    private void refused(@Nullable String reason) {
        health.dropped(Drop.REFUSED_BATCHES, 1);
        health.log().sayOnce("refused", "The server refused a batch: " + reason);
    }

    private void complain(@Nullable String reason) {
        health.log()
                .sayOnce(
                        UNDELIVERED,
                        "Cannot send to the server: " + settings.url(Setting.SERVER) + ": " + reason
                                + (closing ? "" : "; keeping batches and trying again"));
    }
}
