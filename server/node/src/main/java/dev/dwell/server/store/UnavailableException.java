package dev.dwell.server.store;

/** Work that cannot be done just now, and is worth asking for again. The message is fit to show as it is. */
public final class UnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean exhausted;

    public UnavailableException(String message, Throwable cause) {
        super(message, cause);
        exhausted = false;
    }

    public UnavailableException(String message) {
        this(message, false);
    }

    private UnavailableException(String message, boolean exhausted) {
        super(message);
        this.exhausted = exhausted;
    }

    /** Nothing is broken, but there is no room. */
    public static UnavailableException exhausted(String message) {
        return new UnavailableException(message, true);
    }

    public boolean isExhausted() {
        return exhausted;
    }
}
