package dev.dwell.api.internal;

import org.jspecify.annotations.Nullable;

/** Where the agent leaves its tracker. */
public final class Trackers {
    private static volatile @Nullable Tracker installed;

    private static final boolean SECOND_COPY = isSecondCopy();

    private Trackers() {}

    public static void install(@Nullable Tracker tracker) {
        installed = tracker;
    }

    public static @Nullable Tracker current() {
        return SECOND_COPY ? ForeignTracker.installed() : installed;
    }

    /** The agent knows only the system class loader's copy of the API. Web applications and extensions load their own. */
    private static boolean isSecondCopy() {
        try {
            return Class.forName(Trackers.class.getName(), false, ClassLoader.getSystemClassLoader()) != Trackers.class
                    && ForeignTracker.link();
        } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
            return false;
        }
    }
}
