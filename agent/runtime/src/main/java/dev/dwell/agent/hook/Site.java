package dev.dwell.agent.hook;

import org.jspecify.annotations.Nullable;

/** Runs one advice for woven code, and keeps its failures from the application. */
@SuppressWarnings("unchecked") // An advice's exit only ever gets its own entry's token.
final class Site extends Bridge {
    private Site(Advice<?> advice, ActiveHook hook) {
        super(hook, advice.onEnter, advice.replace == null ? advice.onExit : advice.replace);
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
            return ((ActiveHook) hook).isOn() ? ((Advice.Enter<?>) onEnter).run(self, a, b) : null;
        } catch (Throwable e) {
            ((ActiveHook) hook).failed(e);
            return null;
        }
    }

    /** Runs even if the hook has been switched off meanwhile, so that what it began is ended. */
    @Override
    protected @Nullable Object exited(Object token, @Nullable Object result, @Nullable Throwable thrown) {
        try {
            if (onExit instanceof Advice.Exit) {
                ((Advice.Exit<Object>) onExit).run(token, result, thrown);
            } else if (result != null) {
                return ((Advice.Replace<Object>) onExit).run(token, result);
            }
        } catch (Throwable e) {
            ((ActiveHook) hook).failed(e);
        }
        return result;
    }
}
