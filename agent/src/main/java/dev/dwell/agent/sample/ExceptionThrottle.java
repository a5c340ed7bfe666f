package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.Internals;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;

/**
 * Bounds the cost of recording exceptions, and says how many each recorded one stands for. JDK 25 throttles the event
 * itself. Before that the event is switched off for the rest of an interval once the interval's allowance is spent.
 */
final class ExceptionThrottle {
    private static final int PER_SECOND = 300;
    private static final int PER_INTERVAL = 3000;
    private static final long POLL_NANOS = 10_000_000;

    private final Recording recording;
    private final String event;
    private final AtomicLong created;
    private final Thread gate = Daemons.create("exceptions", this::run);
    private long createdBefore;
    private long total;
private boolean on;
    private volatile boolean closed;

    ExceptionThrottle(Recording recording, String event, Internals internals) {
        this.recording = recording;
        this.event = event;
        this.created = counter(internals);
        cut();
        turn(true);
        if (Runtime.version().feature() < 25) {
            gate.start();
        }
    }

    /** Ends an interval, and starts a new allowance. */
synchronized void cut() { total = created.get() - createdBefore; createdBefore += total; }

/** Records again, and returns how many exceptions there were in the last interval for each one that was recorded. */
synchronized double resume(long recorded) { turn(true);
        // The two counts are not cut at the same instant, so a small difference is no sign of throttling.
        return recorded == 0 || total < recorded * 1.1 + 10 ? 1 : (double) total / recorded;
    }

    void close() {
        closed = true;
        LockSupport.unpark(gate);
        Daemons.join(gate, System.nanoTime() + 1_000_000_000);
        turn(false);
    }

    private void run() {
        while (!closed) {
            Daemons.pause(POLL_NANOS);
            synchronized (this) {
                if (created.get() - createdBefore > PER_INTERVAL) {
                    turn(false);
                }
            }
        }
    }

    private synchronized void turn(boolean wanted) {
        if (wanted && !on) {
            recording.enable(event).withStackTrace().with("throttle", PER_SECOND + "/s");
        } else if (!wanted && on) {
            recording.disable(event);
        }
        on = wanted;
    }

    /** JFR counts every throwable for {@code jdk.ExceptionStatistics}, whether or not it records it. */
    private static AtomicLong counter(Internals internals) {
        try {
            Field field = internals
                    .open(
                            Runtime.version().feature() >= 22
                                    ? "jdk.internal.event.ThrowableTracer"
                                    : "jdk.jfr.internal.instrument.ThrowableTracer")
                    .getDeclaredField("numThrowables");
            field.setAccessible(true);
            return (AtomicLong) field.get(null);
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new IllegalStateException("this JDK's exception counter cannot be read", e);
        }
    }
}
