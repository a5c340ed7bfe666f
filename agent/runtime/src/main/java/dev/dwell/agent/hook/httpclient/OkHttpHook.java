package dev.dwell.agent.hook.httpclient;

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

/** OkHttp 4 and 5. */
final class OkHttpHook implements Hook {
    private final CallTimer timer;
    private final Member request;
    private final Member method;
    private final Member url;
    private final Member host;
    private final Member path;
    private final Member code;
    private final WeakTable<OpenCall> enqueued;
    private final Advice<OpenCall> execute = new Advice<>((self, a, b) -> begin(self, true), this::end);
    private final Advice<OpenCall> enqueue = Advice.starting((self, callback, none) -> begin(self, false));
    private final Advice<OpenCall> run;

    OkHttpHook(Work work, Reflection reflection) {
        enqueued = work.newWeakTable(1 << 12);
        run = new Advice<>((self, a, b) -> enqueued.remove(self), this::end);
        this.timer = work.tracker.calls();
        request = reflection.method("request");
        method = reflection.method("method");
        url = reflection.method("url");
        host = reflection.method("host");
        path = reflection.method("encodedPath");
        code = reflection.method("code");
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String name, String descriptor) {
        if (name.startsWith("getResponseWithInterceptorChain")) {
            return run;
        }
        return name.equals("execute") ? execute : name.equals("enqueue") ? enqueue : null;
    }

    private @Nullable OpenCall begin(Object realCall, boolean waits) throws IllegalAccessException {
        Task caller = timer.caller();
        if (caller == null) {
            return null;
        }
        Object sent = request.read(realCall);
        Object address = url.read(sent);
        CallName name = CallNames.http(method.text(sent), host.text(address), path.text(address));
        if (waits) {
            return timer.begin(caller, name);
        }
        OpenCall call = timer.beginAsync(caller, name);
        enqueued.add(realCall, call);
        return call;
    }

    private void end(OpenCall call, @Nullable Object response, @Nullable Throwable thrown)
            throws IllegalAccessException {
        call.end(thrown != null || code.number(response) >= HttpClientHooks.FIRST_ERROR);
    }
}
