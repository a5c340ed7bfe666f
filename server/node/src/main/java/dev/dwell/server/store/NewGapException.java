package dev.dwell.server.store;

/** A read met damaged data, which the store now leaves out. What was read before is not to be used. */
public final class NewGapException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NewGapException(Throwable cause) {
        super("a damaged file was set aside", cause);
    }
}
