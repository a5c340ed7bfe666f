package dev.dwell.agent.hook.netty;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.TypeTest;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.agent.pool.EventLoop;
import dev.dwell.agent.pool.Pool;
import dev.dwell.api.Scope;
import java.util.Map;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Follows tasks onto Netty's executors, and tells the watchdog when an I/O loop enters and leaves a piece of work. */
public final class EventLoopHook implements Hook {
    private final Work work;
    private final WorkTable waiting;
    private final Member period;
    private final Member pendingTasks;

    @SuppressWarnings("ThreadLocalUsage") // It must not outlive a recording's hooks.
    private final ThreadLocal<@Nullable EventLoop> loops = new ThreadLocal<>();

    private final Map<String, Advice<?>> advices;

    public EventLoopHook(Work work, Reflection reflection) {
        this.work = work;
        waiting = work.newTable();
        period = reflection.field("periodNanos");
        pendingTasks = reflection.method("pendingTasks");
        WorkTable timers = work.newTable();
        TypeTest timer = new TypeTest("io.netty.util.concurrent.ScheduledFutureTask");
        Advice<EventLoop> busy = new Advice<>((self, a, b) -> enter(), (loop, result, thrown) -> loop.exit());
        advices = Map.of(
                // A timer that is set from another thread is first put into the queue, only to be moved on from there.
                "SingleThreadEventExecutor.execute",
                Advice.before((loop, task, none) -> waiting.queue(timer.matches(task) ? null : task, loop, 0)),
                "AbstractScheduledEventExecutor.schedule",
                Advice.before((loop, task, none) -> schedule(timers, loop, task)),
                "ScheduledFutureTask.run",
                Advice.staying((task, a, b) -> delayOf(task) > 0 ? null : timers.take(task)),
                "ScheduledFutureTask.cancel",
                Advice.before((task, a, b) -> timers.withdraw(task)),
                "AbstractEventExecutor.runTask",
                new Advice<>((none, task, b) -> run(task), (run, result, thrown) -> run.end()),
                "SingleThreadEventLoop.afterRunningAllTasks",
                Advice.before((loop, a, b) -> register(loop)),
                "DefaultChannelPipeline.fireChannelReadComplete",
                busy);
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        boolean otherForm = (method.equals("execute") && !descriptor.endsWith(";Z)V"))
                || (method.equals("schedule") && !descriptor.startsWith("(Lio/netty/"));
        return otherForm ? null : advices.get(className.substring(className.lastIndexOf('/') + 1) + "." + method);
    }

    /** Null unless this thread is an I/O loop's. */
    @Nullable
    EventLoop current() {
        return loops.get();
    }

    @Nullable
    EventLoop enter() {
        EventLoop loop = loops.get();
        return loop == null ? null : loop.enter();
    }

    private Running run(Object task) {
        EventLoop loop = enter();
        return new Running(loop, waiting.take(task, loop == null ? null : loop.pool));
    }

    private void register(Object executor) {
        if (loops.get() == null) {
            loops.set(work.pools.addLoop(
                    work.poolOf(executor),
                    loop -> same -> new Pool.Load(
                            loop.thread.isAlive() ? 1 : 0,
                            1,
                            loop.work() == 0 ? 0 : 1,
                            pendingTasks.number(same),
                            -1)));
        }
    }

    private void schedule(WorkTable timers, Object loop, Object task) throws IllegalAccessException {
        if (work.handOvers.giver() != null && Long.valueOf(0).equals(period.read(task))) {
            timers.queue(task, loop, Math.max(1, delayOf(task)));
        }
    }

    private static long delayOf(Object timer) {
        return ((Delayed) timer).getDelay(TimeUnit.NANOSECONDS);
    }

    /** One piece of work on a loop. */
    static final class Running {
        final @Nullable EventLoop loop;
        final @Nullable Scope stay;

        Running(@Nullable EventLoop loop, @Nullable Scope stay) {
            this.loop = loop;
            this.stay = stay;
        }

        void end() {
            if (loop != null) {
                loop.exit();
            }
            if (stay != null) {
                stay.close();
            }
        }
    }
}
