package dev.dwell.api.internal;

import org.jspecify.annotations.Nullable;

/** Where the agent leaves its tracker. */
public final class Trackers {
    private static volatile @Nullable Tracker installed;

    private Trackers() {}

    public static void install(@Nullable Tracker tracker) {
        installed = tracker;
    }

    public static @Nullable Tracker current() {
        return installed;
    }
}
