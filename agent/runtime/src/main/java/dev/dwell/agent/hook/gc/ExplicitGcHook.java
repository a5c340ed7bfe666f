package dev.dwell.agent.hook.gc;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.memory.ExplicitCollections;
import org.jspecify.annotations.Nullable;

/** It is woven only once a collection has been asked for, so that other programs' start-up does not pay for it. */
public final class ExplicitGcHook implements Hook {
    private final ExplicitCollections collections;
    private @Nullable Advice<Object> call;

    public ExplicitGcHook(ExplicitCollections collections) {
        this.collections = collections;
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (!method.equals("gc") || !collections.wereSeen()) {
            return null;
        }
        call = call == null ? Advice.before((self, first, second) -> collections.called()) : call;
        return call;
    }
}
