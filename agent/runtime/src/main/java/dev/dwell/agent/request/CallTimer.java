package dev.dwell.agent.request;

import dev.dwell.agent.call.Call;
import dev.dwell.agent.call.CallLog;
import dev.dwell.agent.call.CallName;
import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.call.RowLocks;
import dev.dwell.agent.call.SpanNames;
import dev.dwell.api.internal.Spans;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Begins the calls of whichever request is on this thread. One that is made inside another is part of that one. */
public final class CallTimer {
    private final RequestTracker tracker;
    private final CallNames names = new CallNames();
    private final RowLocks rowLocks = new RowLocks();

    CallTimer(RequestTracker tracker) {
        this.tracker = tracker;
    }

    public CallNames names() {
        return names;
    }

    /** The task that a call on this thread would count for; null outside a request, and inside another call. */
    public @Nullable Task caller() {
        Task task = tracker.runningTask();
        return task == null || task.call != null ? null : task;
    }

    /** A call that the thread stays inside until it returns. */
    public OpenCall begin(Task caller, CallName name) {
        return open(caller, name, true);
    }

    /** A call that goes on after the thread has {@linkplain OpenCall#leaveThread left} it. */
    public OpenCall beginAsync(Task caller, CallName name) {
        return open(caller, name, false);
    }

    private OpenCall open(Task caller, CallName name, boolean holdsThread) {
        CallLog log = caller.request.callLog(rowLocks);
        OpenCall call = new OpenCall(name, caller, log, holdsThread, Ticker.now());
        if (!holdsThread) {
            call.noteOriginIfWanted(call.start);
            log.opened(call);
        } else if (log.releasesLocks(call)) {
            log.releasing(call, caller.request.name());
        }
        if (caller.span != null) {
            caller.span.hookedKind = name.kind;
            caller.span = null;
        }
        caller.enter(call);
        return call;
    }

    /** A future runs its stages last first, so the application's runs before the one that would end the call. */
    public void endAnswered() {
        Task task = tracker.runningTask();
        CallLog log = task == null ? null : task.request.calls();
        if (log != null) {
            log.endAnswered();
        }
    }

    void addEnded(TrackedRequest request, CallName name, long nanos) {
        long now = Ticker.now();
        request.callLog(rowLocks).add(new Call(name, 0, now - nanos), now, false, 0);
    }

    /** Null if a hook is already timing the call that the span stands for. */
    @Nullable
    BiConsumer<String, UnaryOperator<@Nullable String>> beginSpan(TrackedRequest request) {
        Task task = tracker.runningTask();
        if (task != null && task.call != null) {
            return null;
        }
        ClientSpan span = new ClientSpan(request, task != null && task.request == request ? task : null);
        if (span.from != null) {
            span.from.span = span;
        }
        return span;
    }

    /** A tracer's client span. It becomes a call when it ends, unless a hook has seen the same call meanwhile. */
    final class ClientSpan implements BiConsumer<String, UnaryOperator<@Nullable String>> {
        private final long start = Ticker.now();
        private final TrackedRequest request;
        private final @Nullable Task from;

        /** The kind of the next call that a hook saw on its thread. */
        private volatile @Nullable String hookedKind;

        private ClientSpan(TrackedRequest request, @Nullable Task from) {
            this.request = request;
            this.from = from;
        }

        @Override
        public void accept(String spanName, UnaryOperator<@Nullable String> attribute) {
            boolean sameThread = from != null && from == tracker.runningTask();
            if (request.end() != 0 || (sameThread && hookedKind != null)) {
                return;
            }
            CallName name = SpanNames.of(spanName, attribute, names);
            if (name.kind.equals(hookedKind)) {
                return;
            }
            CallLog log = request.callLog(rowLocks);
            long now = Ticker.now();
            Call call = new Call(name, 0, start);
            if (sameThread && request.notesOrigins(now) && log.wantsOrigin(name, now - start)) {
                call.setOrigin(tracker.origins.take());
            }
            log.add(call, now, attribute.apply(Spans.FAILED) != null, 0);
        }
    }
}
