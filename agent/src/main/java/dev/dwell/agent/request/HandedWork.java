package dev.dwell.agent.request;

import dev.dwell.api.Scope;
import dev.dwell.api.internal.Handover;
import java.util.concurrent.atomic.AtomicBoolean;

/** Work on its way to another thread. It may run there once, many times or never. */
public final class HandedWork implements Handover {
    private final Task queued;
    private final AtomicBoolean taken = new AtomicBoolean();

    HandedWork(Task queued) {
        this.queued = queued;
    }

    /** For work that its pool refused. */
    public void withdraw() {
        queued.withdrawn = taken.compareAndSet(false, true);
    }

    @Override
    public Scope attach() {
        if (!taken.compareAndSet(false, true)) {
            return queued.request.attach();
        }
        queued.begin(queued.request.tracker.lane(), Ticker.now());
        return queued;
    }
}
