package dev.dwell.agent.jvm;

/** Scales the agent's budgets down for a small heap. */
public final class HeapShare {
    private static final int PARTS = 32;

    private HeapShare() {}

    /** So many bytes, or a 32nd of the heap if that is less. */
    public static long atMost(long bytes) {
        return Math.min(bytes, Runtime.getRuntime().maxMemory() / PARTS);
    }
}
