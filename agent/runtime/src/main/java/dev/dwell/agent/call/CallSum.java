package dev.dwell.agent.call;

import dev.dwell.agent.stack.Origin;
import dev.dwell.protocol.v1.CallTotal;
import org.jspecify.annotations.Nullable;

/** One request's calls of one name. Its {@link CallLog} guards it. */
public final class CallSum {
    public final CallName name;
    final int index;
    long count;
    long totalNanos;
    long maxNanos;
    long errors;
    long rowLockNanos;
    String rowLockHolder = "";

    /** Of one of the calls; null if none was taken. */
    @Nullable
    Origin origin;

    /** How long that call took. */
    long originNanos;

    CallSum(CallName name, int index) {
        this.name = name;
        this.index = index;
    }

    public @Nullable Origin origin() {
        return origin;
    }

    void copy(CallSum other) {
        count = other.count;
        totalNanos = other.totalNanos;
        maxNanos = other.maxNanos;
        errors = other.errors;
        rowLockNanos = other.rowLockNanos;
        rowLockHolder = other.rowLockHolder;
        origin = other.origin;
    }

    public long totalNanos() {
        return totalNanos;
    }

    public CallTotal.Builder toProto() {
        return CallTotal.newBuilder()
                .setKind(name.kind)
                .setName(name.text)
                .setCount(count)
                .setTotalNanos(totalNanos)
                .setMaxNanos(maxNanos)
                .setErrors(errors)
                .setRowLockNanos(rowLockNanos)
                .setRowLockHolder(rowLockHolder);
    }
}
