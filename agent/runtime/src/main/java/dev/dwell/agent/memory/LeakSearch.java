package dev.dwell.agent.memory;

/** One recording's wish to see what stays alive on the heap. */
public final class LeakSearch {
    /** Which collections the agent may ask for. */
    public enum Collections {
        NONE,
        /** Only those that run beside the application. */
        CONCURRENT,
        FULL
    }

    final long nanos;
    final Collections collections;
    final boolean paths;

    /** @param paths whether to pause the JVM at the end, to find what holds the objects */
    public LeakSearch(long nanos, Collections collections, boolean paths) {
        this.nanos = nanos;
        this.collections = collections;
        this.paths = paths;
    }
}
