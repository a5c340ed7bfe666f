package dev.dwell.agent.hook.jdkserver;

import com.sun.net.httpserver.HttpExchange;
import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.request.FoundRequest;
import dev.dwell.agent.request.RequestTracker;
import org.jspecify.annotations.Nullable;

/** A request lasts until its handler returns or, if another thread is to answer it, until that does. */
public final class JdkHttpServerHook implements Hook {
    private final RequestTracker tracker;
    private final WeakTable<FoundRequest> unanswered;
    private final Advice<Handling> chain = new Advice<>(this::enter, this::exit);
    private final Advice<HttpExchange> answer =
            new Advice<>((self, a, b) -> (HttpExchange) self, (exchange, result, thrown) -> answered(exchange));

    public JdkHttpServerHook(Work work) {
        unanswered = work.newWeakTable(1 << 14);
        this.tracker = work.tracker;
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (method.equals("doFilter")) {
            return chain;
        }
        return method.equals("sendResponseHeaders") || method.equals("close") ? answer : null;
    }

    private @Nullable Handling enter(Object self, Object argument, Object none) {
        if (tracker.running() != null) {
            return null;
        }
        HttpExchange exchange = (HttpExchange) argument;
        String traceparent = exchange.getRequestHeaders().getFirst("traceparent");
        FoundRequest found = tracker.foundHttp(
                exchange.getRequestMethod(), exchange.getRequestURI().getRawPath());
        return new Handling(found.trace(traceparent), exchange);
    }

    private void exit(Handling handling, @Nullable Object result, @Nullable Throwable thrown) {
        handling.found.leaveThread();
        if (thrown != null || handling.exchange.getResponseCode() > 0) {
            handling.found.endHttp(handling.exchange.getResponseCode(), thrown != null);
            return;
        }
        unanswered.add(handling.exchange, handling.found);
        // The other thread may have answered in between.
        if (handling.exchange.getResponseCode() > 0) {
            answered(handling.exchange);
        }
    }

    private void answered(HttpExchange exchange) {
        FoundRequest found = unanswered.remove(exchange);
        if (found != null) {
            found.endHttp(exchange.getResponseCode(), exchange.getResponseCode() < 0);
        }
    }

    private static final class Handling {
        final FoundRequest found;
        final HttpExchange exchange;

        Handling(FoundRequest found, HttpExchange exchange) {
            this.found = found;
            this.exchange = exchange;
        }
    }
}
