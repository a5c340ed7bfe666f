package dev.dwell.agent.hook.executor;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.agent.pool.Pool;
import dev.dwell.agent.request.Task;
import dev.dwell.api.Scope;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/** {@code ForkJoinPool}, and so parallel streams. The scheduler of virtual threads is left alone. */
public final class ForkJoinHook implements Hook {
    private final Work work;
    private final WorkTable waiting;
    private final Advice<Object> push = Advice.before((queue, task, pool) -> push(task, pool));
    private final Advice<Object> externalPush = Advice.before((pool, task, none) -> push(task, pool));
    private final Advice<Object> runWorker = Advice.before((pool, a, b) -> seen(pool));
    private final Advice<Object> schedule;
    private final Advice<Scope> run = Advice.staying((task, a, b) -> run(task));

    public ForkJoinHook(Work work, Reflection reflection) {
        this.work = work;
        waiting = work.newTable();
        Member period = reflection.field("nextDelay");
        schedule = Advice.before((pool, task, none) -> {
            if (work.tracker.running() != null && Long.valueOf(0).equals(period.read(task))) {
                waiting.callback(task, task);
            }
        });
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (!className.startsWith("java/util/concurrent/ForkJoin")) {
            return null;
        }
        return Map.<String, Advice<?>>of(
                        "push", push,
                        "externalPush", externalPush,
                        "scheduleDelayedTask", schedule,
                        "runWorker", runWorker,
                        "doExec", run)
                .get(method);
    }

    /** Recursive work can fork millions of tasks. Most of those run under their parent, on its thread, anyway. */
    private void push(Object task, @Nullable Object pool) throws IllegalAccessException {
        Task giver = work.handOvers.giver();
        if (giver != null
                && !giver.request.taskList.isOverrun()
                && !schedulesVirtualThreads(pool)
                && waiting.get(task) == null) {
            waiting.queue(task, pool, 0);
        }
    }

    private static boolean schedulesVirtualThreads(@Nullable Object pool) {
        return pool != null
                && ((ForkJoinPool) pool).getFactory().getClass().getName().startsWith("java.lang.Virtual");
    }

    private @Nullable Scope run(Object task) {
        Scope stay = waiting.take(task);
        // A worker that was running before the hook was woven never comes through runWorker again.
        if (stay != null && Thread.currentThread() instanceof ForkJoinWorkerThread) {
            seen(((ForkJoinWorkerThread) Thread.currentThread()).getPool());
        }
        return stay;
    }

    private void seen(Object pool) {
        work.poolOf(pool).seen(ForkJoinHook::read);
    }

    private static Pool.Load read(Object executor) {
        ForkJoinPool pool = (ForkJoinPool) executor;
        int threads = pool.getPoolSize();
        return new Pool.Load(
                threads,
                Math.max(threads, pool.getParallelism()),
                pool.getActiveThreadCount(),
                pool.getQueuedSubmissionCount(),
                -1);
    }
}
