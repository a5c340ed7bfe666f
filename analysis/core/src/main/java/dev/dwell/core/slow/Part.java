package dev.dwell.core.slow;

/** The parts into which a request's elapsed time is split. */
public enum Part {
    CPU("cpu", "running"),
    RUN_QUEUE("runQueue", "waiting for a CPU"),
    LOCK("lock", "waiting for a lock"),
    IO("io", "waiting for I/O"),
    WAIT("wait", "waiting"),
    GC("gc", "paused for garbage collection"),
    QUEUED("queued", "waiting for a pool thread"),
    UNOBSERVED("unobserved", "unobserved");

    private final String key;
    private final String activity;

    Part(String key, String activity) {
        this.key = key;
        this.activity = activity;
    }

    /** The name in JSON. */
    public String key() {
        return key;
    }

    /** Completes "the request spent 2 s ...". */
    public String activity() {
        return activity;
    }
}
