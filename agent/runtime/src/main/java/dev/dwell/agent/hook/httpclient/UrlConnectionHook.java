package dev.dwell.agent.hook.httpclient;

import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.request.CallTimer;
import dev.dwell.agent.request.OpenCall;
import dev.dwell.agent.request.Task;
import java.net.HttpURLConnection;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/** One call lasts from the first method that connects until the first that has the response. Later ones only read that. */
final class UrlConnectionHook implements Hook {
    private final CallTimer timer;
    private final WeakTable<OpenCall> calls;
    private final Advice<OpenCall> connect = Advice.starting((self, a, b) -> enter(self));
    private final Advice<OpenCall> respond = new Advice<>((self, a, b) -> enter(self), UrlConnectionHook::responded);

    UrlConnectionHook(Work work) {
        calls = work.newWeakTable(1 << 12);
        this.timer = work.tracker.calls();
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (method.equals("getInputStream")) {
            return respond;
        }
        return method.equals("connect") || method.equals("getOutputStream") ? connect : null;
    }

    private @Nullable OpenCall enter(Object self) {
        Task caller = timer.caller();
        OpenCall call = caller == null ? null : calls.get(self);
        if (caller != null && call == null) {
            HttpURLConnection connection = (HttpURLConnection) self;
            URL url = connection.getURL();
            // The connection makes a GET with a body a POST.
            String method = connection.getRequestMethod();
            String sent = connection.getDoOutput() && method.equals("GET") ? "POST" : method;
            call = timer.beginAsync(caller, CallNames.http(sent, url.getHost(), url.getPath()));
            calls.add(self, call);
        }
        return call;
    }

    /** It throws for a status from 400. */
    private static void responded(OpenCall call, @Nullable Object body, @Nullable Throwable thrown) {
        call.leaveThread(false);
        call.end(thrown != null);
    }
}
