package dev.dwell.agent.hook.r2dbc;

import dev.dwell.agent.call.CallName;
import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.TypeTest;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.request.CallTimer;
import dev.dwell.agent.request.OpenCall;
import dev.dwell.agent.request.Task;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A call lasts from the subscription to a driver's publisher until that terminates. No method of the driver's spans that,
 * so Reactor's own {@code doOn} operators are added to what it returns. A driver that is not built on Reactor is not seen.
 */
public final class R2dbcHook implements Hook {
    private final CallTimer timer;
    private final WeakTable<CallName> statements = new WeakTable<>(1 << 14);
    private final TypeTest statement = new TypeTest("io.r2dbc.spi.Statement");
    private final TypeTest connection = new TypeTest("io.r2dbc.spi.Connection");
    private final TypeTest publisher = new TypeTest("reactor.core.publisher.Flux", "reactor.core.publisher.Mono");
    private final Member onSubscribe;
    private final Member onError;
    private final Member onTerminate;
    private final Member onCancel;
    private final Map<String, Advice<?>> advices;

    public R2dbcHook(CallTimer timer, Reflection reflection) {
        this.timer = timer;
        onSubscribe = reflection.method("doOnSubscribe", 1);
        onError = reflection.method("doOnError", 1);
        onTerminate = reflection.method("doOnTerminate", 1);
        onCancel = reflection.method("doOnCancel", 1);
        CallName pool = CallNames.of(CallName.CONNECTION, "ConnectionPool");
        advices = Map.of(
                "createStatement",
                        new Advice<Object>((self, sql, none) -> connection.matches(self) ? sql : null, this::created),
                "execute", timed((self, a, b) -> statement.matches(self) ? statements.get(self) : null),
                "create", timed((self, a, b) -> pool),
                "commitTransaction", endingTransaction("commit"),
                "rollbackTransaction", endingTransaction("rollback"));
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        boolean pooling = className.startsWith("io/r2dbc/pool/");
        if (method.equals("createStatement")) {
            return descriptor.startsWith("(Ljava/lang/String;)") ? advices.get(method) : null;
        }
        // Only where the added operator still has the declared type. The pool's connections only pass calls on.
        boolean publishes = descriptor.equals("()Lreactor/core/publisher/Flux;")
                || descriptor.equals("()Lreactor/core/publisher/Mono;")
                || descriptor.equals("()Lorg/reactivestreams/Publisher;");
        boolean wanted = method.equals("create") ? className.equals("io/r2dbc/pool/ConnectionPool") : !pooling;
        return publishes && wanted ? advices.get(method) : null;
    }

    private void created(Object sql, @Nullable Object made, @Nullable Throwable thrown) {
        if (made != null && timer.caller() != null && statements.get(made) == null) {
            statements.add(made, timer.names().sql((String) sql));
        }
    }

    private Advice<CallName> endingTransaction(String text) {
        CallName name = CallNames.of(CallName.SQL, text);
        return timed((self, a, b) -> connection.matches(self) ? name : null);
    }

    private Advice<CallName> timed(Advice.Enter<CallName> name) {
        return Advice.replacing((self, a, b) -> timer.caller() == null ? null : name.run(self, a, b), this::observe);
    }

    private Object observe(CallName name, Object result) throws IllegalAccessException {
        if (!publisher.matches(result)) {
            return result;
        }
        AtomicReference<@Nullable OpenCall> open = new AtomicReference<>();
        Consumer<Object> begin = subscription -> {
            Task caller = timer.caller();
            OpenCall call = caller == null ? null : timer.beginAsync(caller, name);
            if (call != null) {
                call.leaveThread(false);
            }
            open.set(call);
        };
        Consumer<Object> fail = error -> end(open, true);
        Runnable end = () -> end(open, false);
        Object observed =
                onCancel.read(onTerminate.read(onError.read(onSubscribe.read(result, begin), fail), end), end);
        return observed == null ? result : observed;
    }

    private static void end(AtomicReference<@Nullable OpenCall> open, boolean failed) {
        OpenCall call = open.getAndSet(null);
        if (call != null) {
            call.end(failed);
        }
    }
}
