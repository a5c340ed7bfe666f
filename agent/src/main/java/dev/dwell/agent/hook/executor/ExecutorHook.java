package dev.dwell.agent.hook.executor;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.request.HandedWork;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.api.Scope;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a task with the request that gave it to a {@code ThreadPoolExecutor}, without wrapping it. A worker is on the
 * request from getting the task until it asks for the next.
 */
public final class ExecutorHook implements Hook {
    private final RequestTracker tracker;
    private final WeakTable<HandedWork> waiting = new WeakTable<>(1 << 15);

    @SuppressWarnings("ThreadLocalUsage") // It must not outlive a recording's hooks.
    private final ThreadLocal<@Nullable Scope> stays = new ThreadLocal<>();

    private final Advice<Object> execute = Advice.before((pool, task, none) -> execute(task));
    private final Advice<Object> withdraw = Advice.before((pool, task, none) -> withdraw(task));
    private final Advice<Object> getTask =
            new Advice<>((pool, a, b) -> leave(pool), (pool, task, thrown) -> take(task));
    private final Advice<Object> workerExit = Advice.before((pool, a, b) -> leave(pool));
    private final Advice<Object> runWorker;

    public ExecutorHook(RequestTracker tracker, Reflection reflection) {
        this.tracker = tracker;
        Member firstTask = reflection.field("firstTask");
        runWorker = Advice.before((pool, worker, none) -> take(firstTask.read(worker)));
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        return Map.<String, Advice<?>>of(
                        "execute", execute,
                        "reject", withdraw,
                        "remove", withdraw,
                        "getTask", getTask,
                        "processWorkerExit", workerExit,
                        "runWorker", runWorker)
                .get(method);
    }

    private void execute(@Nullable Object task) {
        HandedWork work = task == null ? null : tracker.handOverFound();
        if (task != null && work != null) {
            waiting.add(task, work);
        }
    }

    private void withdraw(@Nullable Object task) {
        HandedWork work = task == null ? null : waiting.remove(task);
        if (work != null) {
            work.withdraw();
        }
    }

    private void take(@Nullable Object task) {
        HandedWork work = task == null ? null : waiting.remove(task);
        if (work != null) {
            stays.set(work.attach());
        }
    }

    private Object leave(Object pool) {
        Scope stay = stays.get();
        if (stay != null) {
            stays.set(null);
            stay.close();
        }
        return pool;
    }
}
