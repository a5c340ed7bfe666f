package dev.dwell.agent.hook.r2dbc;

import dev.dwell.agent.call.CallName;
import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.TypeTest;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.request.CallTimer;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * No method of a driver's spans a call, so Reactor's own {@code doOn} operators are added to the publishers that it
 * returns. A driver that is not built on Reactor is not seen.
 */
public final class R2dbcHook implements Hook {
    private static final Set<String> PUBLISHERS =
            Set.of("Lreactor/core/publisher/Flux;", "Lreactor/core/publisher/Mono;", "Lorg/reactivestreams/Publisher;");
    private static final Set<String> READERS = Set.of("map", "flatMap", "getRowsUpdated", "filter");

    private final CallTimer timer;
    private final WeakTable<CallName> statements = new WeakTable<>(1 << 14);
    private final WeakTable<ReactiveCall> unread;
    private final TypeTest result = new TypeTest("io.r2dbc.spi.Result");
    private final TypeTest statement = new TypeTest("io.r2dbc.spi.Statement");
    private final TypeTest connection = new TypeTest("io.r2dbc.spi.Connection");
    private final TypeTest publisher = new TypeTest("reactor.core.publisher.Flux", "reactor.core.publisher.Mono");
    private final Member onSubscribe;
    private final Member onNext;
    private final Member onError;
    private final Member onTerminate;
    private final Member onCancel;
    private final Map<String, Advice<?>> advices;
    private final Advice<ReactiveCall> reading;

    public R2dbcHook(Work work, Reflection reflection) {
        unread = work.newWeakTable(1 << 14);
        reading = Advice.replacing((self, a, b) -> unread.remove(self), this::read);
        this.timer = work.tracker.calls();
        onSubscribe = reflection.method("doOnSubscribe", 1);
        onNext = reflection.method("doOnNext", 1);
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
        String returned = descriptor.substring(descriptor.indexOf(')') + 1);
        // Only where the added operator still has the declared type. The pool's connections only pass calls on.
        boolean publishes = PUBLISHERS.contains(returned);
        if (READERS.contains(method)) {
            return publishes || method.equals("filter") ? reading : null;
        }
        boolean wanted = method.equals("create") ? className.equals("io/r2dbc/pool/ConnectionPool") : !pooling;
        return publishes && wanted && descriptor.startsWith("()") ? advices.get(method) : null;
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

    private Object observe(CallName name, Object source) throws IllegalAccessException {
        if (!publisher.matches(source)) {
            return source;
        }
        ReactiveCall call = new ReactiveCall(timer, name);
        Consumer<Object> begin = subscription -> call.begin();
        Consumer<Object> emit = item -> {
            if (result.matches(item)) {
                call.addResult();
                unread.add(item, call);
            }
        };
        Object observed = onNext.read(onSubscribe.read(source, begin), emit);
        return observed == null ? source : watch(observed, call, call::endPublishing);
    }

    /** A filtered result takes the place of the whole one. */
    private Object read(ReactiveCall call, Object reader) throws IllegalAccessException {
        if (result.matches(reader)) {
            unread.add(reader, call);
            return reader;
        } else if (!publisher.matches(reader)) {
            call.resultEnd().run();
            return reader;
        }
        return watch(reader, call, call.resultEnd());
    }

    private Object watch(Object source, ReactiveCall call, Runnable end) throws IllegalAccessException {
        Consumer<Object> fail = error -> call.fail();
        Object observed = onCancel.read(onTerminate.read(onError.read(source, fail), end), end);
        return observed == null ? source : observed;
    }
}
