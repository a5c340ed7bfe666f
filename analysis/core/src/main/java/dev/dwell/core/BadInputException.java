package dev.dwell.core;

/** The user's input or request cannot be served. The message names the cause and is fit to show as it is. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
