package dev.dwell.agent.hook.servlet;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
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

    private final RequestTracker tracker;
    private final Member dispatcherType;
    private final Member method;
    private final Member uri;
    private final Member header;
    private final Member status;
    private final Member attribute;
    private final Member setAttribute;
    private final Member isAsyncStarted;
    private final Member asyncContext;
    private final Member addListener;
    private final Advice<Dispatch> dispatch = new Advice<>(this::enter, this::exit);

    public ServletHook(RequestTracker tracker, Reflection reflection) {
        this.tracker = tracker;
        dispatcherType = reflection.method("getDispatcherType");
        method = reflection.method("getMethod");
        uri = reflection.method("getRequestURI");
        header = reflection.method("getHeader", 1);
        status = reflection.method("getStatus");
        attribute = reflection.method("getAttribute", 1);
        setAttribute = reflection.method("setAttribute", 2);
        isAsyncStarted = reflection.method("isAsyncStarted");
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
    private @Nullable Dispatch enter(Object self, Object request, Object response) throws IllegalAccessException {
        if (tracker.running() != null) {
            return null;
        }
        String type = dispatcherType.text(request);
        if ("REQUEST".equals(type)) {
            String traceparent = header.text(request, "traceparent");
            FoundRequest found = tracker.foundHttp(method.text(request), uri.text(request));
            return new Dispatch(found.trace(traceparent), null, request, response);
        }
        Object earlier = "ASYNC".equals(type) ? attribute.read(request, ATTRIBUTE) : null;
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
            goesOn = thrown == null && Boolean.TRUE.equals(isAsyncStarted.read(done.request)) && listen(done);
            code = thrown == null ? status.number(done.response) : code;
        } finally {
            if (!goesOn) {
                done.found.endHttp(code, thrown != null);
            }
        }
    }

    private boolean listen(Dispatch dispatched) throws IllegalAccessException {
        Object context = asyncContext.read(dispatched.request);
        if (context == null) {
            return false;
        }
        Class<?> type = addListener.parameterType(context);
        setAttribute.read(dispatched.request, ATTRIBUTE, dispatched.found);
        addListener.read(
                context,
                Proxy.newProxyInstance(
                        type.getClassLoader(),
                        new Class<?>[] {type},
                        new EndListener(dispatched.found, dispatched.response, status)));
        return true;
    }

    /** An {@code AsyncListener}. The container calls {@code onComplete} after a time-out or an error too. */
    private static final class EndListener implements InvocationHandler {
        private final FoundRequest found;
        private final Object response;
        private final Member status;
        private volatile boolean failed;

        EndListener(FoundRequest found, Object response, Member status) {
            this.found = found;
            this.response = response;
            this.status = status;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method called, Object @Nullable [] arguments)
                throws ReflectiveOperationException {
            if (called.getName().equals("equals")) {
                return arguments != null && proxy == arguments[0];
            } else if (called.getDeclaringClass() == Object.class) {
                return called.invoke(this, arguments);
            } else if (called.getName().equals("onComplete")) {
                found.endHttp(status.number(response), failed);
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
