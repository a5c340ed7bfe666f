package dev.dwell.protocol;

/** What the sender and the receiver of a batch must agree on, beyond its fields. */
public final class Protocol {
    /** The {@code format_version} that this build writes, and the highest that it reads. */
    public static final int FORMAT_VERSION = 1;

    /** The gRPC method that takes a batch. */
    public static final String PUSH_METHOD = "dwell.v1.Ingest/Push";

    /** The plain HTTP route that takes one, for where a proxy does not pass gRPC. */
    public static final String PUSH_PATH = "/api/v1/push";

    /** The largest encoded batch. */
    public static final int MAX_BATCH_BYTES = 64 << 20;

    /** The longest service, instance, request or thread name, and label key or value, in characters. */
    public static final int MAX_NAME_LENGTH = 1024;

    /** The most labels on a batch or on a request. */
    public static final int MAX_LABELS = 64;

    /** The payload format of JFR chunks. */
    public static final String JFR = "jfr";

    private Protocol() {}
}
