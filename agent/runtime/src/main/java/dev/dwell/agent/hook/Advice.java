package dev.dwell.agent.hook;

import dev.dwell.agent.request.FoundRequest;
import dev.dwell.agent.request.OpenCall;
import dev.dwell.api.Scope;
import org.jspecify.annotations.Nullable;

/** What runs when a woven method is entered, and when it returns or throws. A constructor's is entered at its end, with only the object. */
public final class Advice<T> {
    /** Gets {@code this} and the first two parameters that are objects. Any that the method lacks is null. */
    public interface Enter<T> {
        /** Returns what the exit is to get; null to skip it. */
        @Nullable
        T run(Object self, Object first, Object second) throws Exception;
    }

    /** The result is boxed if it is an int or a long, and null for other primitives and after a throw. */
    public interface Exit<T> {
        void run(T token, @Nullable Object result, @Nullable Throwable thrown) throws Exception;
    }

    /** As {@link Enter}, for an advice without an exit. */
    public interface Before {
        void run(Object self, Object first, Object second) throws Exception;
    }

    /** Gives what a method returns in place of its own result, which is not null. It must be of the declared type. */
    public interface Replace<T> {
        Object run(T token, Object result) throws Exception;
    }

    /** For an advice whose entry always returns null. */
    public static final Exit<Object> NO_EXIT = (token, result, thrown) -> {};

    final Enter<T> onEnter;
    final Exit<T> onExit;
    final @Nullable Replace<T> replace;
    final boolean allArguments;

    public Advice(Enter<T> onEnter, Exit<T> onExit) {
        this(onEnter, onExit, null, false);
    }

    private Advice(Enter<T> onEnter, Exit<T> onExit, @Nullable Replace<T> replace, boolean allArguments) {
        this.onEnter = onEnter;
        this.onExit = onExit;
        this.replace = replace;
        this.allArguments = allArguments;
    }

    /** The same advice, whose first parameter is an array of the method's objects and ints. Other primitives are null. */
    public Advice<T> withAllArguments() {
        return new Advice<>(onEnter, onExit, replace, true);
    }

    public static <T> Advice<T> replacing(Enter<T> onEnter, Replace<T> replace) {
        return new Advice<>(onEnter, (token, result, thrown) -> {}, replace, false);
    }

    /** For a method that runs some request's work from start to end. */
    public static Advice<Scope> staying(Enter<Scope> attach) {
        return new Advice<>(attach, (stay, result, thrown) -> stay.close());
    }

    public static Advice<Object> before(Before before) {
        return new Advice<>(
                (self, first, second) -> {
                    before.run(self, first, second);
                    return null;
                },
                NO_EXIT);
    }

    /** For a method that is a call from start to end, and fails only by throwing. */
    public static Advice<OpenCall> timing(Enter<OpenCall> begin) {
        return new Advice<>(begin, (call, result, thrown) -> call.end(thrown != null));
    }

    /** For a method that begins a call which ends elsewhere, unless the method throws. */
    public static Advice<OpenCall> starting(Enter<OpenCall> begin) {
        return new Advice<>(begin, (call, result, thrown) -> call.leaveThread(thrown != null));
    }

    /** For a method that is a request from start to end. */
    public static Advice<FoundRequest> request(Enter<FoundRequest> begin) {
        return new Advice<>(begin, (request, result, thrown) -> {
            request.leaveThread();
            request.end("", thrown != null);
        });
    }
}
