package dev.dwell.server.store;

/** A query passed a limit on its time or its memory. */
public final class TooHeavyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** @param what completes "the query ..." */
    public TooHeavyException(String what) {
        super("the query " + what + "; narrow the time range or add a filter");
    }

    public static TooHeavyException time() {
        return new TooHeavyException("ran for more than " + Store.QUERY_TIME.toSeconds() + " s");
    }

    public static TooHeavyException memory() {
        return new TooHeavyException("needs more memory than one query may have");
    }
}
