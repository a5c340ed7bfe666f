package dev.dwell.agent.hook;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What woven code calls. The build renames it to {@code java.lang.DwellBridge} and the agent defines it in the bootstrap
 * loader, so it may use only the JDK's types.
 */
public abstract class Bridge {
    /** A number is never used twice, so code that an earlier recording wove finds nothing. */
    private static volatile @Nullable Bridge[] sites = new Bridge[0];

    protected Bridge() {}

    public static @Nullable Object enter(int site, @Nullable Object self, @Nullable Object a, @Nullable Object b) {
        Bridge target = sites[site];
        try {
            return target == null ? null : target.entered(self, a, b);
        } catch (Throwable e) {
            return null; // The stack or the heap ran out while a failure was being noted.
        }
    }

    /** Returns the result, or what is to take its place. */
    public static @Nullable Object exit(
            @Nullable Object result, @Nullable Throwable thrown, int site, @Nullable Object token) {
        Bridge target = token == null ? null : sites[site];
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
        @Nullable Bridge[] more = Arrays.copyOf(sites, sites.length + 1);
        more[more.length - 1] = site;
        sites = more;
        return more.length - 1;
    }

    protected static synchronized void clear() {
        sites = new Bridge[sites.length];
    }
}
