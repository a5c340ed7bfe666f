package dev.dwell.agent.hook.reactor;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.agent.request.Pending;
import dev.dwell.api.Scope;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reactor's schedulers are executors, and followed as such. This covers the places where a signal enters a chain from
 * outside, on a thread that serves no request or another one: sinks, pools of connections, and a connection's bytes.
 */
public final class ReactorHook implements Hook {
    private static final Set<String> SIGNALS = Set.of("success", "error", "next", "complete", "deliver", "fail");
    private static final Set<String> INBOUND = Set.of("onInboundNext", "onInboundComplete", "onInboundError");

    private final Advice<Object> created;
    private final Advice<Object> subscribed;
    private final Advice<Scope> signal;
    private final Advice<Scope> lastSignal;
    private final Advice<Scope> inbound;

    public ReactorHook(Work work, Reflection reflection) {
        WorkTable sinks = work.newTable();
        Member subscriber = reflection.field("actual");
        created = Advice.before((sink, a, b) -> {
            if (work.handOvers.giver() != null) {
                sinks.callback(sink, subscriber.read(sink));
            }
        });
        subscribed = Advice.before((bytes, reader, none) -> sinks.callback(bytes, reader));
        signal = Advice.staying((sink, a, b) -> sinks.resume(sink));
        lastSignal = Advice.staying((sink, a, b) -> sinks.take(sink));
        // A pooled connection goes on being read long after the request that opened it.
        inbound = Advice.staying((bytes, a, b) -> {
            Pending reader = sinks.get(bytes);
            return reader == null || reader.isSpent() ? null : reader.attach();
        });
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (className.endsWith("/FluxReceive")) {
            return method.equals("subscribe") ? subscribed : INBOUND.contains(method) ? inbound : null;
        }
        boolean flux = className.contains("/FluxCreate$");
        if (method.equals("<init>")) {
            return !flux || className.endsWith("$BaseSink") ? created : null;
        }
        return !SIGNALS.contains(method) ? null : flux ? signal : lastSignal;
    }
}
