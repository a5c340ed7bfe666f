package dev.dwell.server.shared;

import dev.dwell.core.Units;
import dev.dwell.server.store.UnavailableException;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's copy of the entries, which is at most a few seconds old. Reading it never blocks. */
public final class SharedState implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SharedState.class);
    private static final int MAX_ENTRIES = 100_000;
    private static final long REFRESH_SECONDS = 2;

    private final Clock clock;
    private final Map<String, Entry> entries = new ConcurrentHashMap<>();
    private final Set<Entry> passedOn = new HashSet<>();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "dwell-shared"));
    private volatile @Nullable EntryStore store;
    private boolean failing;

    public SharedState(Clock clock) {
        this.clock = clock;
    }

    /** @param copy for the nodes that cannot read the store; null if there are none */
    public void keepIn(EntryStore kept, @Nullable EntryStore copy) {
        store = kept;
        refresh(kept, null);
        var unused = timer.scheduleWithFixedDelay(
                () -> refresh(kept, copy), REFRESH_SECONDS, REFRESH_SECONDS, TimeUnit.SECONDS);
    }

    private void refresh(EntryStore kept, @Nullable EntryStore copy) {
        try {
            kept.read().forEach(entry -> entries.merge(entry.key(), entry, Entry::later));
            entries.values().removeIf(entry -> entry.expiresMs() <= clock.millis());
            passedOn.removeIf(entry -> !entry.equals(entries.get(entry.key())));
            for (Entry entry : entries.values()) {
                if (copy != null && !passedOn.contains(entry)) {
                    copy.write(entry);
                    passedOn.add(entry);
                }
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !timer.isShutdown()) {
                LOG.warn(
                        "Agents' settings and ended sessions are not shared with other nodes for now: {}",
                        e.getMessage());
            }
            failing = true;
        }
    }

    /** Null if there is none, or it has lapsed. */
    public @Nullable Entry get(String key) {
        Entry entry = entries.get(key);
        return entry == null || entry.expiresMs() <= clock.millis() ? null : entry;
    }

    public List<String> keys(String prefix) {
        return entries.keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .sorted()
                .toList();
    }

    /** Blocks until it is durable. */
    public synchronized void put(String key, String value, long expiresMs) {
        Entry before = entries.get(key);
        if (before == null && entries.size() >= MAX_ENTRIES) {
            throw UnavailableException.exhausted(
                    "the server keeps at most " + Units.count(MAX_ENTRIES) + " settings and ended sessions");
        }
        // It outlasts and outdates the one before, whatever the clock of the node that wrote that.
        Entry entry = before == null
                ? new Entry(key, value, clock.millis(), expiresMs)
                : new Entry(
                        key,
                        value,
                        Math.max(clock.millis(), before.writtenMs() + 1),
                        Math.max(expiresMs, before.expiresMs()));
        EntryStore kept = store;
        if (kept != null) {
            kept.write(entry);
        }
        entries.put(key, entry);
    }

    public Clock clock() {
        return clock;
    }

    @Override
    public void close() throws InterruptedException {
        timer.shutdownNow();
        timer.awaitTermination(REFRESH_SECONDS, TimeUnit.SECONDS);
    }
}
