package dev.dwell.api.internal;

import dev.dwell.api.Request;
import dev.dwell.api.Scope;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The agent's tracker as a second copy of the API sees it: the same methods, on types that it cannot name. */
final class ForeignTracker implements Tracker, Spans {
    private static final MethodHandle INSTALLED = find(Trackers.class, "current");
    private static final MethodHandle REQUEST = find(Tracker.class, "request");
    private static final MethodHandle BEGIN = find(Tracker.class, "begin");
    private static final MethodHandle CURRENT = find(Tracker.class, "current");
    private static final MethodHandle HAND_OVER = find(Tracker.class, "handOver");
    private static final MethodHandle FOLLOW = find(Tracker.class, "follow");
    private static final MethodHandle CALLED = find(Tracker.class, "called");
    private static final MethodHandle LINK = find(Tracker.class, "link");
    private static final MethodHandle BEGIN_CALL = find(Spans.class, "beginCall");
    private static final MethodHandle OUTCOME = find(Spans.class, "outcome");
    private static final MethodHandle SERVICE = find(Spans.class, "service");
    private static final MethodHandle TAKE_UP = find(Handover.class, "attach");
    private static final MethodHandle NAME = find(Request.class, "name");
    private static final MethodHandle LABEL = find(Request.class, "label");
    private static final MethodHandle TRACE = find(Request.class, "trace");
    private static final MethodHandle ATTACH = find(Request.class, "attach");
    private static final MethodHandle END = find(Request.class, "close");
    private static final MethodHandle LEAVE = find(Scope.class, "close");
    private static final Scope NO_SCOPE = new ForeignScope(ATTACH, null);

    private final Object tracker;

    private ForeignTracker(Object tracker) {
        this.tracker = tracker;
    }

    /** Throws a {@link LinkageError} if the two copies are of versions that do not fit. */
    static boolean link() {
        return true;
    }

    static @Nullable Tracker installed() {
        Object tracker = call(INSTALLED, null, null, null, null);
        return tracker == null ? null : new ForeignTracker(tracker);
    }

    @Override
    public Request request(String name) {
        return new ForeignRequest(call(REQUEST, tracker, name, null, null));
    }

    @Override
    public Request begin(String name) {
        return new ForeignRequest(call(BEGIN, tracker, name, null, null));
    }

    @Override
    public @Nullable Request current() {
        Object request = call(CURRENT, tracker, null, null, null);
        return request == null ? null : new ForeignRequest(request);
    }

    @Override
    public @Nullable Handover handOver() {
        Object handover = call(HAND_OVER, tracker, null, null, null);
        return handover == null ? null : new ForeignHandover(handover);
    }

    @Override
    public Request follow(Supplier<String> name) {
        return new ForeignRequest(call(FOLLOW, tracker, name, null, null));
    }

    @Override
    public void called(Request request, String name, long nanos) {
        call(CALLED, tracker, ((ForeignRequest) request).request, name, nanos);
    }

    @Override
    @SuppressWarnings("unchecked")
    public Map<String, String> link(Request request) {
        Object link = call(LINK, tracker, ((ForeignRequest) request).request, null, null);
        return link == null ? Map.of() : (Map<String, String>) link;
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable BiConsumer<String, UnaryOperator<@Nullable String>> beginCall(Request request) {
        return (BiConsumer<String, UnaryOperator<@Nullable String>>)
                call(BEGIN_CALL, tracker, ((ForeignRequest) request).request, null, null);
    }

    @Override
    public void outcome(Request request, String status, boolean failed) {
        call(OUTCOME, tracker, ((ForeignRequest) request).request, status, failed);
    }

    @Override
    public void service(String name) {
        call(SERVICE, tracker, name, null, null);
    }

    private static Scope enter(MethodHandle attach, @Nullable Object target) {
        try {
            return new ForeignScope(attach, target);
        } catch (OutOfMemoryError e) {
            return NO_SCOPE;
        }
    }

    /** Every handle takes four objects and returns one, so that a single exact call serves them all. */
    private static MethodHandle find(Class<?> type, String name) {
        try {
            for (Method method : Class.forName(type.getName(), true, ClassLoader.getSystemClassLoader())
                    .getDeclaredMethods()) {
                if (method.getName().equals(name)) {
                    MethodHandle handle = MethodHandles.publicLookup().unreflect(method);
                    int count = handle.type().parameterCount();
                    return MethodHandles.dropArguments(
                            handle.asType(MethodType.genericMethodType(count)),
                            count,
                            Collections.<Class<?>>nCopies(4 - count, Object.class));
                }
            }
            throw new NoSuchMethodError(name);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    private static @Nullable Object call(
            MethodHandle method, @Nullable Object a, @Nullable Object b, @Nullable Object c, @Nullable Object d) {
        try {
            return (Object) method.invokeExact(a, b, c, d);
        } catch (Throwable e) {
            return null; // The API promises never to throw.
        }
    }

    private static final class ForeignScope implements Scope {
        private final @Nullable Object scope;

        /** It attaches only once it exists, so a full heap leaves nothing attached. */
        ForeignScope(MethodHandle attach, @Nullable Object target) {
            scope = target == null ? null : call(attach, target, null, null, null);
        }

        @Override
        public void close() {
            if (scope != null) {
                call(LEAVE, scope, null, null, null);
            }
        }
    }

    private static final class ForeignHandover implements Handover {
        private final Object handover;

        ForeignHandover(Object handover) {
            this.handover = handover;
        }

        @Override
        public Scope attach() {
            return enter(TAKE_UP, handover);
        }
    }

    private static final class ForeignRequest implements Request {
        private final @Nullable Object request;

        ForeignRequest(@Nullable Object request) {
            this.request = request;
        }

        @Override
        public Request name(String name) {
            call(NAME, request, name, null, null);
            return this;
        }

        @Override
        public Request label(String key, String value) {
            call(LABEL, request, key, value, null);
            return this;
        }

        @Override
        public Request trace(String traceId, String spanId) {
            call(TRACE, request, traceId, spanId, null);
            return this;
        }

        @Override
        public Scope attach() {
            return enter(ATTACH, request);
        }

        @Override
        public void close() {
            call(END, request, null, null, null);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ForeignRequest && Objects.equals(request, ((ForeignRequest) other).request);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(request);
        }
    }
}
