package dev.dwell.agent.hook.executor;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.api.Scope;
import org.jspecify.annotations.Nullable;

/** A stage of a {@code CompletableFuture} belongs to the request that added it, whoever completes the future. */
public final class FutureHook implements Hook {
    private static final String FUTURE = "java/util/concurrent/CompletableFuture";

    private final Advice<Object> unipush;
    private final Advice<Object> bipush;
    private final Advice<Scope> fire;
    private final Advice<Scope> fireForOneOfTwo;

    public FutureHook(Work work) {
        WorkTable stages = work.newTable();
        unipush = Advice.before((future, stage, none) -> stages.callback(stage, stage));
        bipush = Advice.before((future, other, stage) -> stages.callback(stage, stage));
        fire = Advice.staying((stage, a, b) -> afterCalls(work, stages.take(stage)));
        fireForOneOfTwo = Advice.staying((stage, a, b) -> afterCalls(work, stages.resume(stage)));
    }

    private static @Nullable Scope afterCalls(Work work, @Nullable Scope stay) {
        if (stay != null) {
            work.tracker.calls().endAnswered();
        }
        return stay;
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (className.equals(FUTURE)) {
            return method.equals("unipush")
                    ? unipush
                    : method.equals("bipush") || method.equals("orpush") ? bipush : null;
        } else if (!className.startsWith(FUTURE) || !method.equals("tryFire")) {
            return null;
        }
        return className.startsWith(FUTURE + "$Bi") ? fireForOneOfTwo : fire;
    }
}
