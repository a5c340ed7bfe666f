package dev.dwell.agent.hook.httpclient;

import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.request.CallTimer;
import dev.dwell.agent.request.OpenCall;
import dev.dwell.agent.request.Task;
import org.jspecify.annotations.Nullable;

/** The classic API of Apache HttpClient 5. */
final class ApacheClientHook implements Hook {
    private final CallTimer timer;
    private final Member method;
    private final Member path;
    private final Member authority;
    private final Member hostName;
    private final Advice<OpenCall> execute;

    ApacheClientHook(CallTimer timer, Reflection reflection) {
        this.timer = timer;
        method = reflection.method("getMethod");
        path = reflection.method("getPath");
        authority = reflection.method("getAuthority");
        hostName = reflection.method("getHostName");
        Member code = reflection.method("getCode");
        execute = new Advice<>(
                (self, target, request) -> begin(target, request),
                (call, response, thrown) ->
                        call.end(thrown != null || code.number(response) >= HttpClientHooks.FIRST_ERROR));
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String name, String descriptor) {
        return name.equals("doExecute") ? execute : null;
    }

    private @Nullable OpenCall begin(@Nullable Object target, Object request) throws IllegalAccessException {
        Task caller = timer.caller();
        if (caller == null) {
            return null;
        }
        String host = hostName.text(target == null ? authority.read(request) : target);
        return timer.begin(caller, CallNames.http(method.text(request), host, path.text(request)));
    }
}
