package dev.dwell.agent.call;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.protocol.v1.CallTotal;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sums the calls of one endpoint's requests, for a bounded number of names. */
public final class EndpointCalls {
    static final int MAX_NAMES = 200;

    /** The most names over all endpoints. */
    public static final int MAX_ALL_NAMES = 5000;

    private static final long ORIGINS_EVERY_NANOS = 100_000_000;

    /** The place of a call this long replaces the one that is known. */
    private static final long LONG_NANOS = 100_000_000;

    private final Map<CallName, Row> rows = new ConcurrentHashMap<>();
    private final AtomicInteger allNames;
    private final Health health;

    /** Removed at the last drain. A thread may have been about to count in one, so they are drained once more. */
    private List<Row> retired = new ArrayList<>();

    private volatile boolean lacksOrigins = true;
    private volatile long nextOrigins;

    public EndpointCalls(AtomicInteger allNames, Health health) {
        this.allNames = allNames;
        this.health = health;
    }

    /** Whether this request should note where its calls are made. That costs microseconds, so few do. */
    public boolean claimOrigins(long now) {
        if (!lacksOrigins || now < nextOrigins) {
            return false;
        }
        nextOrigins = now + ORIGINS_EVERY_NANOS;
        lacksOrigins = false;
        return true;
    }

    void add(CallSum sum) {
        Row row = rows.get(sum.name);
        if (row == null) {
            boolean fits = rows.size() < MAX_NAMES && allNames.get() < MAX_ALL_NAMES;
            health.dropped(Drop.CALL_NAMES, fits ? 0 : sum.count);
            Row fresh = new Row(fits ? sum.name : sum.name.other());
            row = Objects.requireNonNullElse(rows.putIfAbsent(fresh.name, fresh), fresh);
            allNames.addAndGet(row == fresh ? 1 : 0);
        }
        row.add(sum);
        if (!row.hasOrigin && !lacksOrigins) {
            lacksOrigins = true;
        }
    }

    /** The application frame that last made this call for the endpoint; null if none is known. */
    public @Nullable StackFrame callerOf(CallName name) {
        Row row = rows.get(name);
        return row == null ? null : row.caller;
    }

    /** Adds what was counted since the last call. */
    public void drain(RequestCount.Builder counts, Function<Throwable, @Nullable StackFrame> callerOf) {
        List<Row> all = retired;
        retired = new ArrayList<>();
        retireIdle();
        all.addAll(rows.values());
        for (Row row : all) {
            if (row.requests.get() > 0) {
                counts.addCalls(row.drain(callerOf));
            }
        }
    }

    /** Where names are scarce, gives up those that were not called since the last drain. */
    public void retireIdle() {
        if (rows.size() > MAX_NAMES / 2 || allNames.get() > MAX_ALL_NAMES / 2) {
            for (Row row : new ArrayList<>(rows.values())) {
                if (row.requests.get() == 0 && rows.remove(row.name, row)) {
                    retired.add(row);
                    allNames.decrementAndGet();
                }
            }
        }
    }

    /** For an endpoint that is given up. */
    public void release() {
        rows.keySet().forEach(name -> allNames.addAndGet(rows.remove(name) == null ? 0 : -1));
    }

    private static final class Row {
        final CallName name;
        final AtomicLong requests = new AtomicLong();
        final AtomicLong count = new AtomicLong();
        final AtomicLong totalNanos = new AtomicLong();
        final AtomicLong maxNanos = new AtomicLong();
        final AtomicLong errors = new AtomicLong();
        final AtomicLong rowLockNanos = new AtomicLong();
        volatile String rowLockHolder = "";
        volatile @Nullable Throwable origin;
        volatile boolean hasOrigin;
        volatile @Nullable StackFrame caller;

        Row(CallName name) {
            this.name = name;
        }

        void add(CallSum sum) {
            count.addAndGet(sum.count);
            totalNanos.addAndGet(sum.totalNanos);
            boolean longest = sum.maxNanos > maxNanos.get();
            if (longest) {
                maxNanos.accumulateAndGet(sum.maxNanos, Math::max);
            }
            if (sum.errors > 0) {
                errors.addAndGet(sum.errors);
            }
            if (sum.rowLockNanos > 0) {
                rowLockNanos.addAndGet(sum.rowLockNanos);
                rowLockHolder = sum.rowLockHolder.isEmpty() ? rowLockHolder : sum.rowLockHolder;
            }
            if (sum.origin != null && (!hasOrigin || (longest && sum.originNanos >= LONG_NANOS))) {
                origin = sum.origin;
                hasOrigin = true;
            }
            requests.incrementAndGet();
        }

        CallTotal drain(Function<Throwable, @Nullable StackFrame> callerOf) {
            Throwable place = origin;
            if (place != null) {
                origin = null;
                caller = callerOf.apply(place);
            }
            long total = totalNanos.getAndSet(0);
            CallTotal.Builder drained = CallTotal.newBuilder()
                    .setKind(name.kind)
                    .setName(name.text)
                    .setRequests(requests.getAndSet(0))
                    .setCount(count.getAndSet(0))
                    .setTotalNanos(total)
                    .setMaxNanos(maxNanos.getAndSet(0))
                    .setErrors(errors.getAndSet(0))
                    .setRowLockNanos(Math.min(total, rowLockNanos.getAndSet(0)))
                    .setRowLockHolder(rowLockHolder);
            rowLockHolder = "";
            StackFrame known = caller;
            return (known == null ? drained : drained.setCaller(known)).build();
        }
    }
}
