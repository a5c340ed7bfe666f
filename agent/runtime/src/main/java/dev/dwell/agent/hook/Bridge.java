package dev.dwell.agent.hook;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What woven code calls. The build renames it to {@code java.lang.DwellBridge} and the agent defines it in the bootstrap
 * loader, so it may use only the JDK's types.
 */
public abstract class Bridge {
    private static final int PAGE = 256;

    /**
     * The sites, in pages. Woven code passes a constant, so the JIT compiler knows the site and its parts, and calls the
     * advice directly. Compiled code keeps what it has read here, so a page is never replaced, and a site is cleared only
     * when the code that names it is about to be. A number is never used twice.
     */
    @Stable
    private static final @Nullable Bridge[][] SITES = new Bridge[4096][];

    private static int count;

    // These are the subclass's, whose own fields the compiler would not trust.
    @Stable
    protected final Object hook;

    @Stable
    protected final Object onEnter;

    @Stable
    protected final Object onExit;

    protected Bridge(Object hook, Object onEnter, Object onExit) {
        this.hook = hook;
        this.onEnter = onEnter;
        this.onExit = onExit;
    }

    public static @Nullable Object enter(int site, @Nullable Object self, @Nullable Object a, @Nullable Object b) {
        Bridge target = SITES[site / PAGE][site % PAGE];
        try {
            return target == null ? null : target.entered(self, a, b);
        } catch (Throwable e) {
            return null; // The stack or the heap ran out while a failure was being noted.
        }
    }

    /** Returns the result, or what is to take its place. */
    public static @Nullable Object exit(
            @Nullable Object result, @Nullable Throwable thrown, int site, @Nullable Object token) {
        Bridge target = SITES[site / PAGE][site % PAGE];
        try {
            return token == null || target == null ? result : target.exited(token, result, thrown);
        } catch (Throwable e) {
            return result;
        }
    }

    protected abstract @Nullable Object entered(@Nullable Object self, @Nullable Object a, @Nullable Object b);

    protected abstract @Nullable Object exited(Object token, @Nullable Object result, @Nullable Throwable thrown);

    /** Returns the site's number. */
    protected static synchronized int add(Bridge site) {
        if (count == SITES.length * PAGE) {
            throw new IllegalStateException("this JVM has been recorded too often");
        } else if (count % PAGE == 0) {
            SITES[count / PAGE] = new Bridge[PAGE];
        }
        SITES[count / PAGE][count % PAGE] = site;
        return count++;
    }

    protected static synchronized void clear() {
        for (int page = 0; page * PAGE < count; page++) {
            Arrays.fill(SITES[page], null);
        }
    }
}
