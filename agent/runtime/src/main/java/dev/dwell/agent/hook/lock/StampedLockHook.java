package dev.dwell.agent.hook.lock;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.lock.TimedWait;
import org.jspecify.annotations.Nullable;

/** async-profiler does not count a park on a {@code StampedLock}. These methods run only if the first attempt fails. */
public final class StampedLockHook implements Hook {
    private final Advice<TimedWait> acquire;

    public StampedLockHook(Work work) {
        acquire = work.waitingFor((lock, a, b) -> lock);
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        return method.equals("acquireRead") || method.equals("acquireWrite") ? acquire : null;
    }
}
