package dev.dwell.agent.hook.virtual;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.lock.TimedWait;
import dev.dwell.agent.sample.Carrier;
import dev.dwell.agent.sample.Carriers;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Follows virtual threads on and off their carriers, and times their waits for locks. All but the advice on parks runs on
 * the carrier, while it alone owns the unmounted thread and outside the JVM's own transition.
 */
public final class VirtualThreadHook implements Hook {
    private final Carriers carriers;
    private final MonitorWaits monitors;
    private final Map<String, Advice<?>> byMethod;

    public VirtualThreadHook(Work work, Reflection reflection) {
        carriers = work.carriers;
        monitors = new MonitorWaits(work, reflection);
        Member carrierThread = reflection.field("carrierThread");
        Advice<TimedWait> park = work.waitingFor((thread, a, b) -> lockOf((Thread) thread));
        Advice<Carrier> pinned = new Advice<>(
                (thread, a, b) -> carriers.parking((Thread) carrierThread.read(thread)),
                (carrier, result, thrown) -> carrier.unparked());
        Advice<Object> done = new Advice<>((thread, a, b) -> unmounted((Thread) thread, false), Advice.NO_EXIT);
        byMethod = Map.of(
                "mount()V", new Advice<>((thread, a, b) -> mount((Thread) thread), Advice.NO_EXIT),
                "afterYield()V", new Advice<>((thread, a, b) -> unmounted((Thread) thread, true), Advice.NO_EXIT),
                "afterDone()V", done,
                "afterTerminate()V", done,
                "park()V", park,
                "parkNanos(J)V", park,
                "parkOnCarrierThread(ZJ)V", pinned);
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        return byMethod.get(method.concat(descriptor));
    }

    private @Nullable Object mount(Thread thread) {
        boolean wasBlocked = monitors.mounting(thread);
        carriers.current().mount(thread, wasBlocked);
        return null;
    }

    private @Nullable Object unmounted(Thread thread, boolean goesOn) throws ReflectiveOperationException {
        carriers.current().unmounted(thread, goesOn);
        if (goesOn) {
            monitors.yielded(thread);
        }
        return null;
    }

    private static @Nullable Object lockOf(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        return blocker != null && TimedWait.isSampledLock(blocker.getClass().getName()) ? blocker : null;
    }
}
