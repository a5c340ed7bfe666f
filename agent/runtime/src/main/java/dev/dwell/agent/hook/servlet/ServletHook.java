package dev.dwell.agent.hook.servlet;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.DirectCalls;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.jvm.Privileged;
import dev.dwell.agent.request.FoundRequest;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.api.Scope;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request lasts from the outermost filter chain or servlet until that returns, or until its asynchronous end. */
public final class ServletHook implements Hook {
    /** Holds an asynchronous request between its dispatches. */
    private static final String ATTRIBUTE = "dev.dwell.request";

    private static final Set<String> DESCRIPTORS = Set.of(
            "(Ljakarta/servlet/ServletRequest;Ljakarta/servlet/ServletResponse;)V",
            "(Ljavax/servlet/ServletRequest;Ljavax/servlet/ServletResponse;)V");

    /** Of {@code HttpServletRequest}. */
    public interface Requests {
        @Nullable
        Object getDispatcherType(Object request);

        @Nullable
        String getMethod(Object request);

        @Nullable
        String getRequestURI(Object request);

        @Nullable
        String getHeader(Object request, String name);

        @Nullable
        Object getAttribute(Object request, String name);

        boolean isAsyncStarted(Object request);
    }

    /** Of {@code HttpServletResponse}. */
    public interface Responses {
        int getStatus(Object response);
    }

    private final RequestTracker tracker;
    private final DirectCalls<Requests> requests = new DirectCalls<>(Requests.class);
    private final DirectCalls<Responses> responses = new DirectCalls<>(Responses.class);
    private final Member setAttribute;
    private final Member asyncContext;
    private final Member addListener;
    private final Advice<Dispatch> dispatch = new Advice<>(this::enter, this::exit);

    public ServletHook(RequestTracker tracker, Reflection reflection) {
        this.tracker = tracker;
        setAttribute = reflection.method("setAttribute", 2);
        asyncContext = reflection.method("getAsyncContext");
        addListener = reflection.method("addListener", 1);
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String name, String descriptor) {
        return (name.equals("service") || name.equals("doFilter")) && DESCRIPTORS.contains(descriptor)
                ? dispatch
                : null;
    }

    /** Error pages and forwards are no requests of their own. */
    private @Nullable Dispatch enter(Object self, Object request, Object response) {
        return tracker.running() == null && request != null ? begin(request, response) : null;
    }

    private @Nullable Dispatch begin(Object request, Object response) {
        Requests calls = requests.on(request);
        Object kind = calls.getDispatcherType(request);
        String type = kind == null ? "" : ((Enum<?>) kind).name();
        if (type.equals("REQUEST")) {
            String traceparent = calls.getHeader(request, "traceparent");
            FoundRequest found = tracker.foundHttp(calls.getMethod(request), calls.getRequestURI(request));
            return new Dispatch(found.trace(traceparent), null, request, response);
        }
        Object earlier = type.equals("ASYNC") ? calls.getAttribute(request, ATTRIBUTE) : null;
        Scope stay = earlier instanceof FoundRequest ? ((FoundRequest) earlier).attach() : null;
        return earlier == null || stay == null ? null : new Dispatch((FoundRequest) earlier, stay, request, response);
    }

    private void exit(Dispatch done, @Nullable Object result, @Nullable Throwable thrown)
            throws IllegalAccessException {
        if (done.stay == null) {
            done.found.leaveThread();
        } else {
            done.stay.close();
        }
        boolean goesOn = false;
        int code = 500;
        try {
            goesOn = thrown == null && requests.on(done.request).isAsyncStarted(done.request) && listen(done);
            code = thrown == null ? status(done.response) : code;
        } finally {
            if (!goesOn) {
                done.found.endHttp(code, thrown != null);
            }
        }
    }

    private int status(@Nullable Object response) {
        return response == null ? 0 : responses.on(response).getStatus(response);
    }

    private boolean listen(Dispatch dispatched) throws IllegalAccessException {
        Object context = asyncContext.read(dispatched.request);
        if (context == null) {
            return false;
        }
        Class<?> type = addListener.parameterType(context);
        setAttribute.read(dispatched.request, ATTRIBUTE, dispatched.found);
        EndListener listener = new EndListener(dispatched.found, dispatched.response);
        addListener.read(
                context,
                Privileged.get(() -> Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, listener)));
        return true;
    }

    /** An {@code AsyncListener}. The container calls {@code onComplete} after a time-out or an error too. */
    private final class EndListener implements InvocationHandler {
        private final FoundRequest found;
        private final Object response;
        private volatile boolean failed;

        EndListener(FoundRequest found, Object response) {
            this.found = found;
            this.response = response;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method called, Object @Nullable [] arguments)
                throws ReflectiveOperationException {
            if (called.getName().equals("equals")) {
                return arguments != null && proxy == arguments[0];
            } else if (called.getDeclaringClass() == Object.class) {
                return called.invoke(this, arguments);
            } else if (called.getName().equals("onComplete")) {
                found.endHttp(status(response), failed);
            } else if (called.getName().equals("onError")) {
                failed = true;
            }
            return null;
        }
    }

    private static final class Dispatch {
        final FoundRequest found;

        /** Null for the first dispatch. */
        final @Nullable Scope stay;

        final Object request;
        final Object response;

        Dispatch(FoundRequest found, @Nullable Scope stay, Object request, Object response) {
            this.found = found;
            this.stay = stay;
            this.request = request;
            this.response = response;
        }
    }
}
