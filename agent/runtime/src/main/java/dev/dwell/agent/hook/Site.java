package dev.dwell.agent.hook;

import org.jspecify.annotations.Nullable;

/** Runs one advice for woven code, and keeps its failures from the application. */
final class Site extends Bridge {
    private final Advice<Object> advice;
    private final ActiveHook hook;

    @SuppressWarnings("unchecked") // An advice's exit only ever gets its own entry's token.
    private Site(Advice<?> advice, ActiveHook hook) {
        this.advice = (Advice<Object>) advice;
        this.hook = hook;
    }

    static int register(Advice<?> advice, ActiveHook hook) {
        return add(new Site(advice, hook));
    }

    static void unregisterAll() {
        clear();
    }

    @Override
    @SuppressWarnings("NullAway") // An advice knows which of them its method has.
    protected @Nullable Object entered(@Nullable Object self, @Nullable Object a, @Nullable Object b) {
        try {
            return hook.isOn() ? advice.onEnter.run(self, a, b) : null;
        } catch (Throwable e) {
            hook.failed(e);
            return null;
        }
    }

    /** Runs even if the hook has been switched off meanwhile, so that what it began is ended. */
    @Override
    protected @Nullable Object exited(Object token, @Nullable Object result, @Nullable Throwable thrown) {
        try {
            if (advice.replace != null) {
                return result == null ? null : advice.replace.run(token, result);
            }
            advice.onExit.run(token, result, thrown);
        } catch (Throwable e) {
            hook.failed(e);
        }
        return result;
    }
}
