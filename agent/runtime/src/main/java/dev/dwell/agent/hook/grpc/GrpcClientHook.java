package dev.dwell.agent.hook.grpc;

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

/** A call lasts from its start until its listener is told of its end, whichever kind of stub made it. */
public final class GrpcClientHook implements Hook {
    private final CallTimer timer;
    private final Member descriptor;
    private final Member fullName;
    private final Member isOk;
    private final WeakTable<OpenCall> calls;
    private final Advice<OpenCall> start = Advice.starting((self, listener, headers) -> start(self));
    private final Advice<Object> close = Advice.before((self, listener, status) -> close(self, status));

    public GrpcClientHook(Work work, Reflection reflection) {
        calls = work.newWeakTable(1 << 14);
        this.timer = work.tracker.calls();
        descriptor = reflection.field("method");
        fullName = reflection.method("getFullMethodName");
        isOk = reflection.method("isOk");
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String signature) {
        if (!className.endsWith("/ClientCallImpl")) {
            return null;
        }
        return method.equals("start") ? start : method.equals("closeObserver") ? close : null;
    }

    private @Nullable OpenCall start(Object clientCall) throws IllegalAccessException {
        Task caller = timer.caller();
        if (caller == null) {
            return null;
        }
        String name = String.valueOf(fullName.text(descriptor.read(clientCall)));
        OpenCall call = timer.beginAsync(caller, CallNames.of(CallName.GRPC, name));
        calls.add(clientCall, call);
        return call;
    }

    private void close(Object clientCall, Object status) throws IllegalAccessException {
        OpenCall call = calls.remove(clientCall);
        if (call != null) {
            call.end(!Boolean.TRUE.equals(isOk.read(status)));
        }
    }
}
