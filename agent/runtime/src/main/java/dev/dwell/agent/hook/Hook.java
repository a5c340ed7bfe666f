package dev.dwell.agent.hook;

import org.jspecify.annotations.Nullable;

/** One framework's hook. It is made when the first class that {@link HookKind} lists for it is loaded. */
public interface Hook {
    /** Null to leave the method alone. Names are as in a class file. It is asked while classes load, so it loads none. */
    @Nullable
    Advice<?> adviceFor(String className, String method, String descriptor);

    /** One hook out of several, each for classes of its own. */
    static Hook all(Hook... parts) {
        return (className, method, descriptor) -> {
            for (Hook part : parts) {
                Advice<?> advice = part.adviceFor(className, method, descriptor);
                if (advice != null) {
                    return advice;
                }
            }
            return null;
        };
    }
}
