package dev.dwell.agent.hook.executor;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.api.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A new thread serves the request that starts it if it is virtual, or the application starts it, or an executor that has a
 * thread for each task. Any other is some library's worker, which only happens to be started now.
 */
public final class ThreadHook implements Hook {
    private static final String THREAD = "java/lang/Thread";
    private static final List<String> ON_THE_WAY = List.of(
            "dev.dwell.agent.", "java.lang.DwellBridge", "java.lang.Thread", "java.lang.System$", "kotlin.concurrent.");
    private static final List<String> THREAD_PER_TASK = List.of(
            "java.util.concurrent.CompletableFuture$ThreadPerTaskExecutor",
            "java.util.concurrent.ThreadPerTaskExecutor",
            "jdk.internal.misc.ThreadFlock",
            "org.springframework.core.task.");

    private final Work work;
    private final WorkTable started;
    private final Advice<Object> start = new Advice<>((thread, a, b) -> start(thread), this::refused);
    private final Advice<Object> startVirtual;
    private final Advice<Scope> run;

    public ThreadHook(Work work) {
        this.work = work;
        started = work.newTable();
        startVirtual = Advice.before((thread, a, b) -> started.queue(thread, null, 0));
        run = Advice.staying((thread, a, b) -> thread == Thread.currentThread() ? started.take(thread) : null);
    }

    /** From JDK 21 both kinds of thread run their task through {@code runWith}. Subclasses have their own {@code run}. */
    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (className.equals("java/lang/VirtualThread")) {
            return method.equals("start") && !descriptor.equals("()V") ? startVirtual : null;
        } else if (className.equals(THREAD) && method.equals("start")) {
            return start;
        } else if (className.equals(THREAD) && Runtime.version().feature() >= 21) {
            return method.equals("runWith") ? run : null;
        }
        boolean runs = method.equals("run") && descriptor.equals("()V");
        return runs && (className.equals(THREAD) || !className.startsWith("java/")) ? run : null;
    }

    private @Nullable Object start(Object thread) throws IllegalAccessException {
        if (work.handOvers.giver() == null || !isForThisRequest()) {
            return null;
        }
        started.queue(thread, null, 0);
        return thread;
    }

    private void refused(Object thread, @Nullable Object result, @Nullable Throwable thrown) {
        started.withdraw(thrown == null ? null : thread);
    }

    private boolean isForThisRequest() {
        String caller = StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .filter(type -> ON_THE_WAY.stream().noneMatch(type::startsWith))
                        .findFirst())
                .orElse("");
        return work.app.owns(caller) || THREAD_PER_TASK.stream().anyMatch(caller::startsWith);
    }
}
