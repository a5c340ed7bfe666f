package dev.dwell.agent.hook.redis;

import dev.dwell.agent.call.CallName;
import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.request.CallTimer;
import dev.dwell.agent.request.OpenCall;
import dev.dwell.agent.request.Task;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call is named by its command alone. Keys are the application's data. */
public final class RedisHook implements Hook {
    private static final CallName PIPELINE = CallNames.of(CallName.REDIS, "[pipeline]");
    private static final CallName POOL = CallNames.of(CallName.CONNECTION, "JedisPool");

    private final CallTimer timer;
    private final Member arguments;
    private final Member command;
    private final Member type;
    private final Advice<OpenCall> jedisObject;
    private final Advice<OpenCall> jedisArguments;
    private final Advice<OpenCall> pipeline = Advice.timing((self, a, b) -> begin(PIPELINE));
    private final Advice<OpenCall> pool = Advice.timing((self, a, b) -> begin(POOL));
    private final Advice<OpenCall> lettuce = Advice.starting((self, sent, none) -> lettuce(sent));

    public RedisHook(CallTimer timer, Reflection reflection) {
        this.timer = timer;
        arguments = reflection.method("getArguments");
        command = reflection.method("getCommand");
        type = reflection.method("getType");
        jedisObject = Advice.timing((self, sent, none) -> jedis(arguments.read(sent)));
        jedisArguments = Advice.timing((self, sent, none) -> jedis(sent));
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (method.equals("executeCommand")) {
            return descriptor.contains("/CommandObject;")
                    ? jedisObject
                    : descriptor.contains("/CommandArguments;") ? jedisArguments : null;
        } else if (method.equals("dispatch")) {
            return descriptor.startsWith("(Lio/lettuce/") ? lettuce : null;
        }
        return method.equals("getMany") ? pipeline : method.equals("getResource") ? pool : null;
    }

    private @Nullable OpenCall begin(CallName name) {
        Task caller = timer.caller();
        return caller == null ? null : timer.begin(caller, name);
    }

    private @Nullable OpenCall jedis(@Nullable Object sent) throws IllegalAccessException {
        return timer.caller() == null ? null : begin(nameOf(command.read(sent)));
    }

    /** The synchronous and the asynchronous API both send a command that is a future. */
    private @Nullable OpenCall lettuce(Object sent) throws IllegalAccessException {
        Task caller = timer.caller();
        if (caller == null || !(sent instanceof CompletableFuture)) {
            return null;
        }
        OpenCall call = timer.beginAsync(caller, nameOf(type.read(sent)));
        call.endWith((CompletableFuture<?>) sent, result -> false);
        return call;
    }

    private static CallName nameOf(@Nullable Object keyword) {
        return CallNames.of(CallName.REDIS, keyword instanceof Enum ? ((Enum<?>) keyword).name() : "[custom]");
    }
}
