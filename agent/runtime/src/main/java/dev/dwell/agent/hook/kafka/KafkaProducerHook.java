package dev.dwell.agent.hook.kafka;

import dev.dwell.agent.call.CallName;
import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.request.CallTimer;
import dev.dwell.agent.request.OpenCall;
import dev.dwell.agent.request.Task;
import org.jspecify.annotations.Nullable;

/** A send lasts until the broker has acknowledged it. The producer's own callback object links the two moments. */
public final class KafkaProducerHook implements Hook {
    private final CallTimer timer;
    private final Member topic;
    private final WeakTable<OpenCall> byCallbacks;

    /** The send that this thread is in, until a callback object has taken it over. */
    @SuppressWarnings("ThreadLocalUsage") // It must not outlive a recording's hooks.
    private final ThreadLocal<@Nullable OpenCall> sending = new ThreadLocal<>();

    private final Advice<OpenCall> send = new Advice<>((self, record, callback) -> send(record), this::sent);
    private final Advice<Object> appended = Advice.before((callbacks, a, b) -> appended(callbacks));
    private final Advice<Object> completed = Advice.before((callbacks, metadata, error) -> completed(callbacks, error));

    public KafkaProducerHook(Work work, Reflection reflection) {
        byCallbacks = work.newWeakTable(1 << 14);
        this.timer = work.tracker.calls();
        topic = reflection.method("topic");
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (className.endsWith("/KafkaProducer")) {
            return method.equals("send") ? send : null;
        }
        return method.equals("setPartition") ? appended : method.equals("onCompletion") ? completed : null;
    }

    private @Nullable OpenCall send(Object record) throws IllegalAccessException {
        Task caller = timer.caller();
        if (caller == null) {
            return null;
        }
        OpenCall call = timer.beginAsync(caller, CallNames.of(CallName.KAFKA, "send " + topic.text(record)));
        sending.set(call);
        return call;
    }

    /** A send that was never appended has failed, or is of a client before 3.3, which has no such object. */
    private void sent(OpenCall call, @Nullable Object future, @Nullable Throwable thrown) {
        boolean failed =
                thrown != null || (future != null && future.getClass().getName().endsWith("$FutureFailure"));
        call.leaveThread(failed);
        if (sending.get() != null) {
            sending.set(null);
            call.end(failed);
        }
    }

    private void appended(Object callbacks) {
        OpenCall call = sending.get();
        if (call != null) {
            sending.set(null);
            byCallbacks.add(callbacks, call);
        }
    }

    private void completed(Object callbacks, @Nullable Object error) {
        OpenCall call = byCallbacks.remove(callbacks);
        if (call != null) {
            call.end(error != null);
        }
    }
}
