package dev.dwell.agent.hook.kotlin;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.TypeTest;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.agent.request.Callback;
import dev.dwell.agent.request.Pending;
import dev.dwell.agent.request.Task;
import dev.dwell.api.Scope;
import org.jspecify.annotations.Nullable;

/** A coroutine belongs to the request that started it, whoever resumes it. It is known by its context, which is its own. */
public final class CoroutineHook implements Hook {
    private final Work work;
    private final WorkTable coroutines;
    private final WorkTable dispatched;
    private final TypeTest coroutine = new TypeTest("kotlinx.coroutines.AbstractCoroutine");
    private final TypeTest resumption = new TypeTest("kotlinx.coroutines.DispatchedTask");
    private final Member completion;
    private final Member context;
    private final Advice<Object> started = Advice.before((block, a, b) -> started(block));
    private final Advice<Object> completed;
    private final Advice<Task> dispatch;
    private final Advice<Scope> run;
    private final Advice<Scope> resume;

    public CoroutineHook(Work work, Reflection reflection) {
        this.work = work;
        coroutines = work.newTable();
        dispatched = work.newTable();
        completion = reflection.method("getCompletion");
        context = reflection.method("getContext");
        completed = Advice.before((self, a, b) -> coroutines.remove(context.read(self)));
        dispatch = work.dispatching(this::dispatch);
        run = Advice.staying((task, a, b) -> dispatched.take(task));
        resume = Advice.staying((self, a, b) -> coroutines.resume(context.read(self)));
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (method.equals("dispatch") || method.equals("dispatchYield")) {
            return descriptor.equals("(Lkotlin/coroutines/CoroutineContext;Ljava/lang/Runnable;)V") ? dispatch : null;
        }
        switch (className.substring(className.lastIndexOf('/') + 1) + "." + method) {
            case "SuspendLambda.<init>":
                return descriptor.contains("Continuation") ? started : null;
            case "AbstractCoroutine.onCompletionInternal":
                return completed;
            case "DispatchedTask.run":
                return run;
            case "BaseContinuationImpl.resumeWith":
                return resume;
            default:
                return null;
        }
    }

    /** Every builder makes an instance of its block's class, with the new coroutine as what that completes. */
    private void started(Object block) throws IllegalAccessException {
        if (work.handOvers.giver() != null && coroutine.matches(completion.read(block))) {
            Object own = context.read(block);
            if (coroutines.get(own) == null) {
                coroutines.callback(own, block);
            }
        }
    }

    /** One dispatcher may pass a task on to another. */
    private void dispatch(Object dispatcher, Object own, Object task) {
        Pending owner = resumption.matches(task) ? coroutines.get(own) : null;
        if (owner != null && dispatched.get(task) == null) {
            dispatched.add(task, ((Callback) owner).queue(work.poolOf(dispatcher)));
        }
    }
}
