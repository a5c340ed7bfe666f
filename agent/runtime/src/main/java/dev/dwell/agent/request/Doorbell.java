package dev.dwell.agent.request;

import dev.dwell.agent.jvm.Daemons;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Tells the watchdog that requests are arriving, and that some are long, so that it ticks quickly only then. */
public final class Doorbell {
    private volatile boolean rung;
    private volatile boolean longRequest;
    private volatile @Nullable Thread sleeper;

    void ring() {
        if (!rung) {
            rung = true;
            LockSupport.unpark(sleeper);
        }
    }

    void longRequestEnded() {
        if (!longRequest) {
            longRequest = true;
        }
    }

    /** Whether a request that was long enough to be an outlier has ended since the last call. */
    public boolean answerLongRequest() {
        boolean was = longRequest;
        if (was) {
            longRequest = false;
        }
        return was;
    }

    /** Whether it has rung since the last call. */
    public boolean answer() {
        boolean was = rung;
        if (was) {
            rung = false;
        }
        return was;
    }

    /** Sleeps until it rings or the time is up. */
    public void await(long nanos) {
        sleeper = Thread.currentThread();
        if (!rung) {
            Daemons.pause(nanos);
        }
        sleeper = null;
    }
}
