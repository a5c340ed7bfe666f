package dev.dwell.agent.hook.spring;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.request.FoundRequest;
import dev.dwell.agent.request.RequestTracker;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Each run of a {@code @Scheduled} method is a request, named after the method. */
public final class ScheduledHook implements Hook {
    private final Advice<FoundRequest> run;

    public ScheduledHook(RequestTracker tracker, Reflection reflection) {
        Member method = reflection.method("getMethod");
        run = Advice.request((self, first, second) -> {
            Method job = tracker.running() == null ? (Method) method.read(self) : null;
            return job == null ? null : tracker.found(job.getDeclaringClass().getSimpleName() + "." + job.getName());
        });
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        return method.equals("run") ? run : null;
    }
}
