package dev.dwell.agent.hook.executor;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.agent.pool.Pool;
import dev.dwell.api.Scope;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** JBoss's {@code EnhancedQueueExecutor}, which is Undertow's and Quarkus's pool of workers. */
public final class JbossExecutorHook implements Hook {
    private final Advice<Map.Entry<Object, Pool>> execute;
    private final Advice<Scope> run;

    public JbossExecutorHook(Work work, Reflection reflection) {
        WorkTable waiting = work.newTable();
        Member delegate = reflection.field("delegate");
        Member executor = reflection.field("this$0");
        Member threads = reflection.method("getPoolSize");
        Member maxThreads = reflection.method("getMaximumPoolSize");
        Member queued = reflection.method("getQueueSize");
        Member busy = reflection.method("getActiveCount");
        // It gives -1 for what it was told not to count.
        Pool.Gauge gauge = pool -> new Pool.Load(
                threads.number(pool),
                maxThreads.number(pool),
                Math.max(0, busy.number(pool)),
                Math.max(0, queued.number(pool)),
                -1);
        execute = new Advice<>(
                (pool, task, none) -> {
                    Pool queuedIn = waiting.queue(task, pool, 0);
                    return queuedIn == null ? null : Map.entry(task, queuedIn);
                },
                (given, result, thrown) -> waiting.withdraw(thrown == null ? null : given.getKey(), given.getValue()));
        run = Advice.staying((task, a, b) -> {
            Pool pool = work.poolOf(Objects.requireNonNull(executor.read(task)));
            pool.seen(gauge);
            return waiting.take(delegate.read(task), pool);
        });
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (className.endsWith("/EnhancedQueueExecutor$Task")) {
            return method.equals("run") ? run : null;
        }
        return className.endsWith("/EnhancedQueueExecutor") && method.equals("execute") ? execute : null;
    }
}
