package dev.dwell.agent.hook.grpc;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.request.FoundRequest;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.api.Scope;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request lasts from its first interceptor until its call is closed, and is on a thread during each callback. */
public final class GrpcServerHook implements Hook {
    private static final String CALL = "io/grpc/internal/ServerCallImpl";
    private static final String CALL_CLASS = CALL.replace('/', '.');
    private static final Set<String> CALLBACKS = Set.of("messagesAvailable", "halfClosed", "onReady");
    private static final byte[] TRACEPARENT = "traceparent".getBytes(StandardCharsets.US_ASCII);

    /** The codes that blame the server, as OpenTelemetry's conventions have them. */
    private static final Set<String> FAILURES =
            Set.of("UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS");

    private final RequestTracker tracker;
    private final Member descriptor;
    private final Member fullName;
    private final Member type;
    private final Member headers;
    private final Member callOfListener;
    private final Member code;
    private final WeakTable<FoundRequest> requests;
    private final Advice<FoundRequest> startCall = new Advice<>(this::start, this::started);
    private final Advice<Callback> callback = new Advice<>(this::enterCallback, this::exitCallback);
    private final Advice<Object> close = Advice.before((call, status, trailers) -> end(call, status));
    private final Advice<Object> closed;

    public GrpcServerHook(Work work, Reflection reflection) {
        requests = work.newWeakTable(1 << 15);
        this.tracker = work.tracker;
        descriptor = reflection.method("getMethodDescriptor");
        fullName = reflection.method("getFullMethodName");
        type = reflection.method("getType");
        headers = reflection.field("namesAndValues");
        callOfListener = reflection.field("call");
        code = reflection.method("getCode");
        closed = Advice.before((listener, status, none) -> end(callOfListener.read(listener), status));
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String signature) {
        if (className.equals(CALL)) {
            return method.equals("closeInternal") ? close : null;
        } else if (className.startsWith(CALL)) {
            return method.equals("closed") ? closed : CALLBACKS.contains(method) ? callback : null;
        }
        return method.equals("startCall") && signature.startsWith("(Lio/grpc/ServerCall;") ? startCall : null;
    }

    private @Nullable FoundRequest start(Object handler, Object call, Object metadata) throws IllegalAccessException {
        if (tracker.running() != null || !call.getClass().getName().equals(CALL_CLASS) || requests.get(call) != null) {
            return null;
        }
        Object method = descriptor.read(call);
        boolean unary = "UNARY".equals(type.text(method));
        String traceparent = traceparent(metadata);
        FoundRequest found =
                tracker.found(String.valueOf(fullName.text(method))).trace(traceparent);
        if (!unary) {
            found.markEndless();
        }
        requests.add(call, found);
        return found;
    }

    private void started(FoundRequest found, @Nullable Object listener, @Nullable Throwable thrown) {
        found.leaveThread();
        if (thrown != null) {
            found.end("UNKNOWN", true);
        }
    }

    private @Nullable Callback enterCallback(Object listener, Object a, Object b) throws IllegalAccessException {
        Object call = callOfListener.read(listener);
        FoundRequest found = call == null ? null : requests.get(call);
        Scope stay = found == null ? null : found.attach();
        return found == null || stay == null ? null : new Callback(found, stay);
    }

    private void exitCallback(Callback done, @Nullable Object result, @Nullable Throwable thrown) {
        done.stay.close();
        if (thrown != null) {
            done.found.end("UNKNOWN", true);
        }
    }

    private void end(@Nullable Object call, Object status) throws IllegalAccessException {
        FoundRequest found = call == null ? null : requests.remove(call);
        if (found != null) {
            String name = String.valueOf(code.text(status));
            found.end(name, FAILURES.contains(name));
        }
    }

    /** Metadata keeps its names and values in turns. */
    private @Nullable String traceparent(Object metadata) throws IllegalAccessException {
        Object[] pairs = (Object[]) headers.read(metadata);
        for (int i = 0; pairs != null && i + 1 < pairs.length; i += 2) {
            if (Arrays.equals((byte[]) pairs[i], TRACEPARENT) && pairs[i + 1] instanceof byte[]) {
                return new String((byte[]) pairs[i + 1], StandardCharsets.US_ASCII);
            }
        }
        return null;
    }

    private static final class Callback {
        final FoundRequest found;
        final Scope stay;

        Callback(FoundRequest found, Scope stay) {
            this.found = found;
            this.stay = stay;
        }
    }
}
