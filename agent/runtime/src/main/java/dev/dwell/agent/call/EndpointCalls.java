package dev.dwell.agent.call;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.stack.Origin;
import dev.dwell.protocol.v1.CallTotal;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sums the calls of one endpoint's requests, for a bounded number of names. */
public final class EndpointCalls {
    static final int MAX_NAMES = 200;

    private static final long ORIGINS_EVERY_NANOS = 100_000_000;

    /** The place of a call this long replaces the one that is known. */
    private static final long LONG_NANOS = 100_000_000;

    private final Map<CallName, Row> rows = new ConcurrentHashMap<>();
    private final EndpointCallBudget budget;
    private final Health health;

    /** Removed at the last drain. A thread may have been about to count in one, so they are drained once more. */
    private List<Row> retired = new ArrayList<>();

    private volatile boolean lacksOrigins = true;
    private volatile long nextOrigins;

    public EndpointCalls(EndpointCallBudget budget, Health health) {
        this.budget = budget;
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
            boolean fits = rows.size() < MAX_NAMES && budget.hasRoomForName();
            health.dropped(Drop.CALL_NAMES, fits ? 0 : sum.count);
            Row fresh = new Row(fits ? sum.name : sum.name.other());
            row = Objects.requireNonNullElse(rows.putIfAbsent(fresh.name, fresh), fresh);
            budget.addNames(row == fresh ? 1 : 0);
        }
        row.add(sum, budget);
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
    public void drain(RequestCount.Builder counts, Function<Origin, @Nullable StackFrame> callerOf) {
        List<Row> all = retired;
        retired = new ArrayList<>();
        retireIdle();
        all.addAll(rows.values());
        for (Row row : all) {
            if (row.requests > 0) {
                counts.addCalls(row.drain(callerOf));
            }
        }
    }

    /** Where names are scarce, gives up those that were not called since the last drain. */
    public void retireIdle() {
        if (rows.size() > MAX_NAMES / 2 || budget.areNamesScarce()) {
            for (Row row : new ArrayList<>(rows.values())) {
                if (row.requests == 0 && rows.remove(row.name, row)) {
                    retired.add(row);
                    budget.addNames(-1);
                }
            }
        }
    }

    /** For an endpoint that is given up. */
    public void release() {
        rows.keySet().forEach(name -> budget.addNames(rows.remove(name) == null ? 0 : -1));
    }

    /** Its counters are fields, so that adding to them misses the cache once. */
    @SuppressWarnings("UnusedVariable") // The updaters read them.
    private static final class Row {
        private static final AtomicLongFieldUpdater<Row> REQUESTS =
                AtomicLongFieldUpdater.newUpdater(Row.class, "requests");
        private static final AtomicLongFieldUpdater<Row> COUNT = AtomicLongFieldUpdater.newUpdater(Row.class, "count");
        private static final AtomicLongFieldUpdater<Row> TOTAL_NANOS =
                AtomicLongFieldUpdater.newUpdater(Row.class, "totalNanos");
        private static final AtomicLongFieldUpdater<Row> MAX_NANOS =
                AtomicLongFieldUpdater.newUpdater(Row.class, "maxNanos");
        private static final AtomicLongFieldUpdater<Row> ERRORS =
                AtomicLongFieldUpdater.newUpdater(Row.class, "errors");
        private static final AtomicLongFieldUpdater<Row> ROW_LOCK_NANOS =
                AtomicLongFieldUpdater.newUpdater(Row.class, "rowLockNanos");

        final CallName name;
        volatile long requests;
        volatile long count;
        volatile long totalNanos;
        volatile long maxNanos;
        volatile long errors;
        volatile long rowLockNanos;
        volatile String rowLockHolder = "";
        volatile @Nullable Origin origin;
        volatile boolean hasOrigin;
        volatile @Nullable StackFrame caller;

        Row(CallName name) {
            this.name = name;
        }

        void add(CallSum sum, EndpointCallBudget budget) {
            COUNT.addAndGet(this, sum.count);
            TOTAL_NANOS.addAndGet(this, sum.totalNanos);
            boolean longest = sum.maxNanos > maxNanos;
            if (longest) {
                MAX_NANOS.accumulateAndGet(this, sum.maxNanos, Math::max);
            }
            if (sum.errors > 0) {
                ERRORS.addAndGet(this, sum.errors);
            }
            if (sum.rowLockNanos > 0) {
                ROW_LOCK_NANOS.addAndGet(this, sum.rowLockNanos);
                rowLockHolder = sum.rowLockHolder.isEmpty() ? rowLockHolder : sum.rowLockHolder;
            }
            if (sum.origin != null
                    && (!hasOrigin || (longest && sum.originNanos >= LONG_NANOS))
                    && budget.keep(sum.origin)) {
                origin = sum.origin;
                hasOrigin = true;
            }
            REQUESTS.incrementAndGet(this);
        }

        CallTotal drain(Function<Origin, @Nullable StackFrame> callerOf) {
            Origin place = origin;
            if (place != null) {
                origin = null;
                caller = callerOf.apply(place);
            }
            long total = TOTAL_NANOS.getAndSet(this, 0);
            CallTotal.Builder drained = CallTotal.newBuilder()
                    .setKind(name.kind)
                    .setName(name.text)
                    .setRequests(REQUESTS.getAndSet(this, 0))
                    .setCount(COUNT.getAndSet(this, 0))
                    .setTotalNanos(total)
                    .setMaxNanos(MAX_NANOS.getAndSet(this, 0))
                    .setErrors(ERRORS.getAndSet(this, 0))
                    .setRowLockNanos(Math.min(total, ROW_LOCK_NANOS.getAndSet(this, 0)))
                    .setRowLockHolder(rowLockHolder);
            rowLockHolder = "";
            StackFrame known = caller;
            return (known == null ? drained : drained.setCaller(known)).build();
        }
    }
}
