package dev.dwell.agent.health;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.AgentStatus;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The agent's counters. Application threads only ever call {@link #dropped}, which neither locks nor logs. */
public final class Health implements BatchPart {
    /** The type of a note on slow requests. */
    public static final String SLOW = "slow";

    public final Timing taskRelease = new Timing();
    public final Timing stackCapture = new Timing();
    public final Timing export = new Timing();
    public final AtomicLong exportedBytes = new AtomicLong();

    private final Log log;
    private final LongAdder[] drops = new LongAdder[Drop.values().length];
    private final long[] reported = new long[drops.length];
    private volatile boolean mustStop;

    public Health(Log log) {
        this.log = log;
        for (int i = 0; i < drops.length; i++) {
            drops[i] = new LongAdder();
        }
    }

    public Log log() {
        return log;
    }

    public void dropped(Drop what, long count) {
        drops[what.ordinal()].add(count);
    }

    public long drops(Drop what) {
        return drops[what.ordinal()].sum();
    }

    /** A fault in the agent itself, which it survives. Each kind is said, so that a passing one hides no lasting one. */
    public void failed(String part, Throwable cause) {
        String lasting = lastingReason(cause);
        if (lasting != null) {
            mustStop = true;
            log.sayOnce("stops", "The agent stops: " + lasting);
        } else if (!mustStop) {
            log.sayOnce(
                    "failed " + part + " " + cause.getClass().getName(),
                    "Part of the agent failed and will be tried again: " + part + ": " + cause);
        }
    }

    /** Null for a fault that may pass. The JVM never tries a class again, and Elasticsearch logs a stack trace for each try. */
    private static @Nullable String lastingReason(Throwable cause) {
        if (cause instanceof NoClassDefFoundError && cause.getCause() instanceof IOException) {
            return "its jar was overwritten, or cannot be read; restart the JVM to profile it again";
        }
        return cause.getClass().getSimpleName().equals("NotEntitledException")
                ? "Elasticsearch's entitlements refuse it threads and files"
                : null;
    }

    /** Whether a fault has come that every further try would meet too. */
    public boolean mustStop() {
        return mustStop;
    }

    /** Adds the totals, and a note for each kind of drop since the last call. */
    @Override
    public void addTo(BatchDraft draft) {
        AgentStatus.Builder status = draft.status;
        for (Drop drop : Drop.values()) {
            long total = drops(drop);
            long fresh = total - reported[drop.ordinal()];
            reported[drop.ordinal()] = total;
            status.putDropped(drop.label(), total);
            if (fresh > 0) {
                String message = drop.before + fresh + drop.after;
                status.addNotes(note("dropped-" + drop.label().replace('_', '-'), typeOf(drop), message));
                if (drop.logged) {
                    log.sayOnce(drop.label(), message);
                }
            }
        }
        status.setExportBytes(exportedBytes.get())
                .putLatencies("task_release_latency_seconds", taskRelease.toProto())
                .putLatencies("stack_capture_latency_seconds", stackCapture.toProto())
                .putLatencies("export_latency_seconds", export.toProto());
    }

    /** A note on one profile type, or on all for the empty string. */
    public static AgentNote note(String code, String type, String message) {
        return AgentNote.newBuilder()
                .setCode(code)
                .setType(type)
                .setMessage(message)
                .build();
    }

    private static String typeOf(Drop drop) {
        return drop == Drop.UNWATCHED_REQUESTS || drop == Drop.SLOW_REQUESTS || drop == Drop.SNAPSHOTS ? SLOW : "";
    }
}
