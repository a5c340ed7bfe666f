package dev.dwell.agent.hook.r2dbc;

import dev.dwell.agent.call.CallName;
import dev.dwell.agent.request.CallTimer;
import dev.dwell.agent.request.OpenCall;
import dev.dwell.agent.request.RequestHolder;
import dev.dwell.agent.request.Task;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A call that lasts until its publisher has terminated and each result of it has been read. A driver may give the result
 * at once and send the statement only when that is read, and errors come through the result.
 */
final class ReactiveCall implements RequestHolder {
    private final CallTimer timer;
    private final CallName name;
    private volatile @Nullable OpenCall open;
    private boolean publishing;
    private int unread;

    ReactiveCall(CallTimer timer, CallName name) {
        this.timer = timer;
        this.name = name;
    }

    /** At each subscription, so a retry is a call of its own. */
    synchronized void begin() {
        Task caller = timer.caller();
        open = caller == null ? null : timer.beginAsync(caller, name);
        if (open != null) {
            open.leaveThread(false);
        }
        publishing = true;
        unread = 0;
    }

    synchronized void addResult() {
        unread++;
    }

    synchronized void endPublishing() {
        publishing = false;
        endIfWhole();
    }

    /** Says that one result has been read, however often it is run. */
    Runnable resultEnd() {
        AtomicBoolean once = new AtomicBoolean();
        return () -> {
            if (once.compareAndSet(false, true)) {
                endResult();
            }
        };
    }

    synchronized void fail() {
        end(true);
    }

    /** Takes no lock, which the application's threads would wait for. */
    @Override
    public boolean isLongOver(long now) {
        OpenCall call = open;
        return call != null && call.isLongOver(now);
    }

    private synchronized void endResult() {
        unread--;
        endIfWhole();
    }

    private void endIfWhole() {
        if (!publishing && unread <= 0) {
            end(false);
        }
    }

    private void end(boolean failed) {
        if (open != null) {
            open.end(failed);
            open = null;
        }
    }
}
