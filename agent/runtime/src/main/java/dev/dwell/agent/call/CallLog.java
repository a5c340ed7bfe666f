package dev.dwell.agent.call;

import dev.dwell.agent.stack.Origin;
import dev.dwell.protocol.v1.CallSpans;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one request. Its threads take turns under this object's lock. The watchdog reads without the lock, so
 * that it never holds one of them up, and may find the newest call half counted.
 */
public final class CallLog {
    public static final int MAX_NAMES = 100;

    /** Past this many spans only long calls get one, up to the second limit. Sums have every call. */
    static final int MAX_SHORT_SPANS = 1024;

    static final int MAX_SPANS = 1280;
    private static final int OBJECT_BYTES = 100;
    private static final int MAX_OPEN = 256;
    private static final long LONG_NANOS = 5_000_000;

    /** A statement that changed more rows than this may simply have had much to do. */
    private static final int FEW_ROWS = 100;

    /** A span is its start, its end, and its task and sum in one word. */
    private static final int SPAN = 3;

    private final RowLocks rowLocks;
    private CallSum[] sums = new CallSum[4];
    private int sumCount;
    private long[] spans = new long[4 * SPAN];
    private int spanCount;
    private @Nullable Call[] open = new Call[0];
    private long leftOut;
    private boolean closed;

    /** The tables that the open transaction has locked rows of, and since when. */
    private long tableBits;

    private long lockedAt;

    public CallLog(RowLocks rowLocks) {
        this.rowLocks = rowLocks;
    }

    /** Whether the place of this call would say more than the one that is known for its name. */
    public boolean wantsOrigin(CallName name, long nanos) {
        CallSum sum = find(name);
        return sum == null
                ? sumCount < MAX_NAMES
                : sum.origin == null || (nanos >= LONG_NANOS && nanos > 2 * sum.originNanos);
    }

    public boolean releasesLocks(Call call) {
        return call.name.endsTransaction && tableBits != 0;
    }

    public synchronized void releasing(Call commit, String requestName) {
        commit.release = rowLocks.releasing(requestName, tableBits, lockedAt, commit.start);
        tableBits = 0;
    }

    /** Keeps a call that no thread waits in, so that it counts even if the request ends first. */
    public synchronized void opened(Call call) {
        int slot = 0;
        while (slot < open.length && open[slot] != null) {
            slot++;
        }
        if (slot == open.length && slot < MAX_OPEN) {
            open = Arrays.copyOf(open, Math.max(2, 2 * slot));
        }
        if (slot < open.length) {
            open[slot] = call;
            call.slot = slot;
        } else {
            // Counted now, since the request may end before it does. Its time is added if it ends in time.
            sumFor(call.name).count++;
            call.slot = MAX_OPEN;
        }
    }

    /** @param rows how many rows a statement changed; 0 if unknown */
    public synchronized void add(Call call, long end, boolean failed, long rows) {
        if (call.release != null) {
            call.release.end = end;
        }
        if (closed) {
            return;
        }
        CallSum sum = sumFor(call.name);
        long nanos = end - call.start;
        sum.count += call.slot == MAX_OPEN ? 0 : 1;
        sum.totalNanos += nanos;
        sum.maxNanos = Math.max(sum.maxNanos, nanos);
        sum.errors += failed ? 1 : 0;
        if (call.origin != null) {
            sum.origin = call.origin;
            sum.originNanos = nanos;
        }
        if (call.slot >= 0 && call.slot < MAX_OPEN) {
            open[call.slot] = null;
        }
        if (call.name.locking != null) {
            addLocking(call.name.locking, sum, call.start, end, !failed && !call.unfinished, rows);
        } else if (call.name.kind.equals(CallName.CONNECTION)) {
            tableBits = 0; // Statements before it committed by themselves, or are on another connection.
        }
        if (spanCount < (nanos >= LONG_NANOS ? MAX_SPANS : MAX_SHORT_SPANS)) {
            addSpan(call.start, end, (long) call.task << 32 | sum.index);
        }
    }

    private void addLocking(LockingStatement statement, CallSum sum, long start, long end, boolean done, long rows) {
        if (end - start >= RowLocks.SHORTEST_WAIT_NANOS && rows <= FEW_ROWS) {
            String holder = rowLocks.holderFor(statement, start, end);
            if (holder != null || statement.seemsBlocked(end - start)) {
                sum.rowLockNanos += end - start;
                sum.rowLockHolder = holder == null ? sum.rowLockHolder : holder;
            }
        }
        if (done) {
            statement.ran(end - start);
            lockedAt = tableBits == 0 ? end : lockedAt;
            tableBits |= statement.tableBit;
        }
    }

    private void addSpan(long start, long end, long taskAndSum) {
        int at = spanCount * SPAN;
        long[] all = at < spans.length ? spans : Arrays.copyOf(spans, Math.min(4 * at, MAX_SPANS * SPAN));
        all[at] = start;
        all[at + 1] = end;
        all[at + 2] = taskAndSum;
        VarHandle.releaseFence();
        spans = all;
        spanCount++;
    }

    public void endAnswered() {
        for (Call call : open) {
            if (call != null) {
                call.endIfAnswered();
            }
        }
    }

    /** Ends the calls that are still open. Returns how many calls were counted as {@code [other]}. */
    public synchronized long close(long end) {
        for (Call call : open) {
            if (call != null) {
                add(call, Math.max(end, call.start), false, 0);
            }
        }
        closed = true;
        return leftOut;
    }

    /** For the thread that closed it. */
    public void addTo(EndpointCalls endpoint) {
        for (int i = 0; i < sumCount; i++) {
            endpoint.add(sums[i]);
        }
    }

    /** A copy in which the calls that have not returned end at {@code until}. It takes no lock. */
    public CallLog copyAt(long until, List<Call> onThreads) {
        CallLog copy = new CallLog(rowLocks);
        int spansSeen = spanCount;
        VarHandle.acquireFence();
        long[] all = spans;
        copy.spanCount = Math.min(spansSeen, all.length / SPAN);
        copy.spans = Arrays.copyOf(all, MAX_SPANS * SPAN);
        for (CallSum sum : sums) {
            if (sum != null) {
                copy.newSum(sum.name).copy(sum);
            }
        }
        List<Call> unfinished = new ArrayList<>(onThreads);
        Collections.addAll(unfinished, open);
        for (Call call : unfinished) {
            if (call != null && call.start < until && !copy.hasSpanFrom(call.start)) {
                Call sofar = new Call(call.name, call.task, call.start);
                sofar.origin = call.origin;
                sofar.unfinished = true;
                copy.add(sofar, until, false, 0);
            }
        }
        return copy;
    }

    private boolean hasSpanFrom(long start) {
        for (int i = spanCount - 1; i >= 0; i--) {
            if (spans[i * SPAN] == start) {
                return true;
            }
        }
        return false;
    }

    public List<CallSum> sums() {
        return Arrays.asList(sums).subList(0, sumCount);
    }

    /** About how much heap it takes besides its stack traces. It takes no lock. */
    public long estimateBytes() {
        return (1L + sumCount) * OBJECT_BYTES + (long) Long.BYTES * spans.length;
    }

    /** What its stack traces take. It takes no lock. */
    public long originBytes() {
        long bytes = 0;
        for (CallSum sum : sums) {
            Origin origin = sum == null ? null : sum.origin;
            bytes += origin == null ? 0 : origin.bytes();
        }
        return bytes;
    }

    /** Frees its spans if they are more than this. Returns how many it keeps. */
    public int keepSpans(int most) {
        if (spanCount > most) {
            spanCount = 0;
            spans = new long[4 * SPAN];
        }
        return spanCount;
    }

    /** Frees its stack traces beyond this many. Returns how many it keeps. */
    public int keepOrigins(int most) {
        int kept = 0;
        for (CallSum sum : sums()) {
            sum.origin = kept < most ? sum.origin : null;
            kept += sum.origin == null ? 0 : 1;
        }
        return kept;
    }

    public CallSpans spansFrom(long origin) {
        CallSpans.Builder all = CallSpans.newBuilder();
        for (int at = 0; at < spanCount * SPAN; at += SPAN) {
            // A tracer's span may begin before its request does.
            long start = Math.max(origin, spans[at]);
            all.addOffset(start - origin)
                    .addDurationNanos(Math.max(0, spans[at + 1] - start))
                    .addTask((int) (spans[at + 2] >>> 32))
                    .addCall((int) spans[at + 2]);
        }
        return all.build();
    }

    private CallSum sumFor(CallName name) {
        CallSum sum = find(name);
        if (sum == null && sumCount >= MAX_NAMES) {
            leftOut++;
            CallName other = name.other();
            sum = find(other);
            return sum == null ? newSum(other) : sum;
        }
        return sum == null ? newSum(name) : sum;
    }

    private @Nullable CallSum find(CallName name) {
        CallSum[] all = sums;
        for (int i = Math.min(sumCount, all.length) - 1; i >= 0; i--) {
            if (all[i] != null && all[i].name.equals(name)) {
                return all[i];
            }
        }
        return null;
    }

    private CallSum newSum(CallName name) {
        CallSum sum = new CallSum(name, sumCount);
        CallSum[] all = sumCount < sums.length ? sums : Arrays.copyOf(sums, 2 * sumCount);
        all[sumCount] = sum;
        VarHandle.releaseFence();
        sums = all;
        sumCount++;
        return sum;
    }
}
