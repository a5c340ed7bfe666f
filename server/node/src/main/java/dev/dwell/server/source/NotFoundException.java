package dev.dwell.server.source;

/** What was asked for by name is not there. The message is fit to show as it is. */
public final class NotFoundException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NotFoundException(String message) {
        super(message);
    }
}
