package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.Internals;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;

/**
 * Bounds the cost of recording exceptions, and says how many each recorded one stands for. The event is switched off while
 * an allowance is overdrawn. JDK 25 has a throttle of its own, but that can drop a whole burst after a quiet time.
 */
final class ExceptionThrottle {
    private static final int PER_SECOND = 300;
    private static final int BURST = 3000;
    private static final long POLL_NANOS = 10_000_000;

    /** JDK 25 times every exception with this event's clock, which reads 0 until the event is enabled. It is not exported. */
    private static final String ERROR_THROW = "jdk.JavaErrorThrow";

    private final Recording recording;
    private final String event;
    private final AtomicLong created;
    private final Thread gate = Daemons.create("exceptions", () -> Daemons.outliveFullHeap(this::run));
    private long createdBefore;
    private long total;
    private long allowance = BURST;
    private boolean on;
    private boolean wasOff;
    private boolean throttled;
    private volatile boolean closed;

    ExceptionThrottle(Recording recording, String event, Internals internals) {
        this.recording = recording;
        this.event = event;
        this.created = counter(internals);
        turn(true);
        cut();
        gate.start();
    }

    /** Ends an interval. The next one gets some events, however deep the debt. */
    synchronized void cut() {
        total = created.get() - createdBefore;
        createdBefore += total;
        throttled = wasOff;
        wasOff = !on;
        allowance = Math.max(allowance, PER_SECOND);
    }

    /** How many exceptions there were in the last interval for each one that was recorded. */
    synchronized double scale(long recorded) {
        return throttled && recorded > 0 ? (double) total / recorded : 1;
    }

    void close() {
        closed = true;
        LockSupport.unpark(gate);
        Daemons.join(gate, System.nanoTime() + 1_000_000_000);
        turn(false);
    }

    private void run() {
        long seen = created.get();
        while (!closed) {
            Daemons.pause(POLL_NANOS);
            long now = created.get();
            spend(now - seen);
            seen = now;
        }
    }

    private synchronized void spend(long exceptions) {
        allowance = Math.min(BURST, allowance + PER_SECOND * POLL_NANOS / 1_000_000_000 - (on ? exceptions : 0));
        turn(allowance >= (on ? 0 : PER_SECOND));
        wasOff |= !on;
    }

    private synchronized void turn(boolean wanted) {
        if (wanted && !on) {
            recording.enable(event).withStackTrace().with("throttle", "off");
            recording.enable(ERROR_THROW).withoutStackTrace();
        } else if (!wanted && on) {
            recording.disable(event);
            recording.disable(ERROR_THROW);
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
