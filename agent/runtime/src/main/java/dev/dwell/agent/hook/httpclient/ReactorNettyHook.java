package dev.dwell.agent.hook.httpclient;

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

/** Reactor Netty's client, and so Spring's {@code WebClient}. A call lasts until its sink gets the response's headers. */
final class ReactorNettyHook implements Hook {
    private final CallTimer timer;
    private final WeakTable<OpenCall> bySink;
    private final Member sink;
    private final Member handler;
    private final Member method;
    private final Member address;
    private final Member host;
    private final Member path;
    private final Member status;
    private final Member code;
    private final Advice<Object> connect = Advice.before((observer, a, b) -> begin(observer));
    private final Advice<Object> success = Advice.before((self, response, none) -> end(self, response, false));
    private final Advice<Object> error = Advice.before((self, a, b) -> end(self, null, true));
    private final Advice<Object> cancel = Advice.before((self, a, b) -> end(self, null, false));

    ReactorNettyHook(Work work, Reflection reflection) {
        bySink = work.newWeakTable(1 << 14);
        this.timer = work.tracker.calls();
        sink = reflection.field("sink");
        handler = reflection.field("handler");
        method = reflection.field("method");
        address = reflection.field("toURI");
        host = reflection.field("host");
        path = reflection.field("pathAndQuery");
        status = reflection.method("status");
        code = reflection.method("code");
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String name, String descriptor) {
        if (className.endsWith("$HttpObserver")) {
            return name.equals("<init>") ? connect : null;
        }
        return name.equals("success") ? success : name.equals("error") ? error : name.equals("cancel") ? cancel : null;
    }

    private void begin(Object observer) throws IllegalAccessException {
        Task caller = timer.caller();
        Object key = caller == null ? null : sink.read(observer);
        if (caller != null && key != null) {
            Object request = handler.read(observer);
            Object to = address.read(request);
            OpenCall call =
                    timer.beginAsync(caller, CallNames.http(method.text(request), host.text(to), path.text(to)));
            call.leaveThread(false);
            bySink.add(key, call);
        }
    }

    private void end(Object key, @Nullable Object response, boolean failed) throws IllegalAccessException {
        OpenCall call = bySink.remove(key);
        if (call != null) {
            call.end(failed || code.number(status.read(response)) >= HttpClientHooks.FIRST_ERROR);
        }
    }
}
