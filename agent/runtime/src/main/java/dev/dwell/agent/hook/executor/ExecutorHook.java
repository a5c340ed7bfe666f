package dev.dwell.agent.hook.executor;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.TypeTest;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.agent.pool.Pool;
import dev.dwell.agent.request.Lane;
import dev.dwell.api.Scope;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Delayed;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * {@code ThreadPoolExecutor} and its scheduled kind. A worker is on a task's request from getting the task until it asks
 * for the next. Tomcat's copy of the class gives only readings: its tasks are requests of their own.
 */
public final class ExecutorHook implements Hook {
    private final Work work;
    private final WorkTable waiting;
    private final Member queue;
    private final Member threads;
    private final Member maxThreads;
    private final Member coreThreads;
    private final Member busy;
    private final Member completed;
    private final Pool.Gauge gauge = this::read;
    private final TypeTest scheduled = new TypeTest("java.util.concurrent.ScheduledThreadPoolExecutor");
    private final Advice<Object> leave = Advice.before((pool, a, b) -> leave(pool));
    private final Map<String, Advice<?>> advices;

    @SuppressWarnings("ThreadLocalUsage") // It must not outlive a recording's hooks.
    private final ThreadLocal<@Nullable Worker> workers = new ThreadLocal<>();

    public ExecutorHook(Work work, Reflection reflection) {
        this.work = work;
        waiting = work.newTable();
        queue = reflection.method("getQueue");
        threads = reflection.method("getPoolSize");
        maxThreads = reflection.method("getMaximumPoolSize");
        coreThreads = reflection.method("getCorePoolSize");
        busy = reflection.method("getActiveCount");
        completed = reflection.method("getCompletedTaskCount");
        Member firstTask = reflection.field("firstTask");
        advices = Map.of(
                "execute", Advice.before((pool, task, none) -> waiting.queue(task, pool, 0)),
                "delayedExecute",
                        Advice.before((pool, task, none) -> schedule(pool, (RunnableScheduledFuture<?>) task)),
                "remove", Advice.before((pool, task, none) -> waiting.withdraw(task, work.poolOf(pool))),
                "reject", Advice.before((pool, task, none) -> reject(pool, task)),
                "runWorker", Advice.before((pool, worker, none) -> take(leave(pool), firstTask.read(worker))),
                "getTask", new Advice<>((pool, a, b) -> leave(pool), (worker, task, thrown) -> take(worker, task)),
                "processWorkerExit", leave);
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (className.endsWith("/ScheduledThreadPoolExecutor")) {
            return method.equals("delayedExecute") ? advices.get(method) : null;
        } else if (className.startsWith("org/apache/tomcat/")) {
            return method.equals("getTask") ? leave : method.equals("reject") ? advices.get(method) : null;
        }
        return className.endsWith("/ThreadPoolExecutor") ? advices.get(method) : null;
    }

    private void schedule(Object pool, RunnableScheduledFuture<?> task) throws IllegalAccessException {
        if (work.handOvers.giver() != null && !task.isPeriodic()) {
            waiting.queue(task, pool, Math.max(0, task.getDelay(TimeUnit.NANOSECONDS)));
        }
    }

    private void reject(Object executor, Object task) {
        Pool pool = work.poolOf(executor);
        waiting.withdraw(task, pool);
        pool.rejected();
    }

    /** A task's first hash code is dear, so those of a pool that no request uses are not looked up. */
    private void take(Worker worker, @Nullable Object task) {
        if (worker.pool.servesRequests()) {
            worker.stay = waiting.take(task, worker.pool);
        }
    }

    private Worker leave(Object executor) {
        Worker worker = workers.get();
        if (worker == null || !worker.pool.isOf(executor)) {
            worker = new Worker(work.poolOf(executor), work.tracker.lane());
            worker.pool.seen(gauge);
            workers.set(worker);
        }
        Scope stay = worker.stay;
        if (stay != null) {
            worker.stay = null;
            stay.close();
        }
        work.tracker.unclosed().clear(worker.lane);
        return worker;
    }

    /** In a scheduled pool only tasks that are due wait, and only if no thread is free. */
    private Pool.Load read(Object pool) throws IllegalAccessException {
        Collection<?> tasks = (Collection<?>) Objects.requireNonNullElse(queue.read(pool), List.of());
        int size = threads.number(pool);
        int active = busy.number(pool);
        boolean timed = scheduled.matches(pool);
        long queued = !timed
                ? tasks.size()
                : active < size ? 0 : tasks.stream().filter(ExecutorHook::isDue).count();
        Object done = completed.read(pool);
        return new Pool.Load(
                size, (timed ? coreThreads : maxThreads).number(pool), active, queued, done == null ? -1 : (Long) done);
    }

    private static boolean isDue(Object task) {
        return ((Delayed) task).getDelay(TimeUnit.NANOSECONDS) <= 0;
    }

    /** One thread of a pool. */
    private static final class Worker {
        final Pool pool;
        final Lane lane;

        @Nullable
        Scope stay;

        Worker(Pool pool, Lane lane) {
            this.lane = lane;
            this.pool = pool;
        }
    }
}
