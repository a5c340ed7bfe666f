package dev.dwell.agent.hook.actors;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.agent.request.Task;
import dev.dwell.api.Scope;
import org.jspecify.annotations.Nullable;

/** A message belongs to the request that sent it, and waits in its actor's mailbox. A mailbox's own run belongs to none. */
public final class ActorHook implements Hook {
    private final Advice<Task> dispatch;
    private final Advice<Scope> invoke;

    public ActorHook(Work work, Reflection reflection) {
        WorkTable envelopes = work.newTable();
        Member message = reflection.method("message");
        dispatch = work.dispatching((dispatcher, actor, envelope) -> {
            Task giver = work.handOvers.giver();
            Object sent = giver == null ? null : message.read(envelope);
            if (giver != null && sent != null) {
                envelopes.add(
                        envelope, work.handOvers.queue(giver, sent.getClass().getName(), work.poolOf(dispatcher), 0));
            }
        });
        invoke = Advice.staying((actor, envelope, none) -> envelopes.take(envelope));
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (!descriptor.contains("/dispatch/Envelope;)")) {
            return null;
        }
        return method.equals("dispatch") ? dispatch : method.equals("invoke") ? invoke : null;
    }
}
