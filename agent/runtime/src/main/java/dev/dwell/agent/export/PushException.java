package dev.dwell.agent.export;

/** A batch that the server did not take. */
final class PushException extends Exception {
    private static final long serialVersionUID = 1;

    /** Whether the fault is in the batch, so that sending it again cannot help. */
    final boolean isFinal;

    PushException(String message, boolean isFinal) {
        super(message);
        this.isFinal = isFinal;
    }
}
