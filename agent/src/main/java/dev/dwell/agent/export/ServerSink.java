package dev.dwell.agent.export;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.protocol.v1.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Sends batches in order, at least once. While the server is away it keeps the newest that fit in the backlog. */
public final class ServerSink implements Sink {
    /** The log topic of batches that do not arrive, whatever the cause. */
    public static final String UNDELIVERED = "undelivered";

    private static final long FIRST_BACKOFF_NANOS = 250_000_000;
    private static final long LONGEST_BACKOFF_NANOS = 10_000_000_000L;

    private final Settings settings;
    private final long capacityBytes;
    private final Health health;
    private final Deque<byte[]> backlog = new ArrayDeque<>();
    private final Thread thread = Daemons.create("exporter", this::run);
    private long backlogBytes;
    private byte @Nullable [] sending;
    private volatile @Nullable IngestClient client;
    private volatile boolean closing;

    public ServerSink(Settings settings, Health health) {
        this.settings = settings;
        this.capacityBytes = settings.number(Setting.BUFFER_SIZE);
        this.health = health;
        thread.start();
    }

    @Override
    public void accept(Batch batch) {
        byte[] bytes = batch.toByteArray();
        synchronized (backlog) {
            backlog.add(bytes);
            backlogBytes += bytes.length;
            while (backlogBytes > capacityBytes && backlog.size() > 1) {
                backlogBytes -= backlog.remove().length;
                health.dropped(Drop.BATCHES, 1);
            }
        }
        LockSupport.unpark(thread);
    }

    @Override
    public void close(long deadline) {
        closing = true;
        LockSupport.unpark(thread);
        Daemons.join(thread, deadline);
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
        while (true) {
            // Read first, so that a batch accepted just before closing is still seen, and gets one more try.
            boolean lastTry = closing;
            byte[] batch = next();
            if (batch == null && lastTry) {
                return;
            } else if (batch == null) {
                Daemons.pause(LONGEST_BACKOFF_NANOS);
            } else if (send(batch)) {
                sending = null;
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

    private byte @Nullable [] next() {
        synchronized (backlog) {
            if (sending == null && !backlog.isEmpty()) {
                sending = backlog.remove();
                backlogBytes -= sending.length;
            }
            return sending;
        }
    }

    /** False if the batch should be sent again. */
    private boolean send(byte[] batch) {
        try {
            IngestClient open = client;
            if (open == null) {
                open = new IngestClient(settings);
                client = open;
            }
            long start = System.nanoTime();
            open.push(batch);
            health.export.add(System.nanoTime() - start);
            health.exportedBytes.addAndGet(batch.length);
            return true;
        } catch (PushException e) {
            if (e.isFinal) {
                health.dropped(Drop.REFUSED_BATCHES, 1);
                health.log().sayOnce("refused", "The server refused a batch: " + e.getMessage());
            } else {
                complain(e.getMessage());
            }
            return e.isFinal;
        } catch (Throwable e) {
            complain(e.toString());
            return false;
        }
    }

    private void complain(@Nullable String reason) {
        health.log()
                .sayOnce(
                        UNDELIVERED,
                        "Cannot send to the server: " + settings.url(Setting.SERVER) + ": " + reason
                                + (closing ? "" : "; keeping batches and trying again"));
    }
}
