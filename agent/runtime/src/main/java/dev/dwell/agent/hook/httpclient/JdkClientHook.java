package dev.dwell.agent.hook.httpclient;

import dev.dwell.agent.call.CallName;
import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.request.CallTimer;
import dev.dwell.agent.request.OpenCall;
import dev.dwell.agent.request.Task;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** {@code java.net.http.HttpClient}. */
final class JdkClientHook implements Hook {
    private final CallTimer timer;
    private final Advice<OpenCall> send = new Advice<>(
            (self, request, handler) -> begin(request, true),
            (call, response, thrown) -> call.end(thrown != null || failed(response)));
    private final Advice<OpenCall> sendAsync =
            new Advice<>((self, request, handler) -> begin(request, false), JdkClientHook::sent);

    JdkClientHook(CallTimer timer) {
        this.timer = timer;
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        return method.equals("send") ? send : method.equals("sendAsync") ? sendAsync : null;
    }

    private @Nullable OpenCall begin(@Nullable Object argument, boolean waits) {
        Task caller = timer.caller();
        if (caller == null || argument == null) {
            return null;
        }
        HttpRequest request = (HttpRequest) argument;
        CallName name = CallNames.http(
                request.method(), request.uri().getHost(), request.uri().getRawPath());
        return waits ? timer.begin(caller, name) : timer.beginAsync(caller, name);
    }

    private static void sent(OpenCall call, @Nullable Object future, @Nullable Throwable thrown) {
        call.leaveThread(thrown != null);
        if (future != null) {
            call.endWith((CompletableFuture<?>) future, JdkClientHook::failed);
        }
    }

    private static boolean failed(@Nullable Object response) {
        return response != null && ((HttpResponse<?>) response).statusCode() >= HttpClientHooks.FIRST_ERROR;
    }
}
