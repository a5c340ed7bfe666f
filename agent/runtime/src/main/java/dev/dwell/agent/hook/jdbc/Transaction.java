package dev.dwell.agent.hook.jdbc;

/**
 * What one thread has done with its connections. A pool that takes a connection back rolls it back and switches
 * auto-commit on, which drivers do by calling their own {@code commit}. With no statement before them, neither is a call.
 */
final class Transaction {
    private boolean hasStatements;

    /** How many calls of {@code close} and {@code setAutoCommit} the thread is inside. */
    private int resets;

    void executed() {
        hasStatements = true;
    }

    Transaction enterReset() {
        resets++;
        return this;
    }

    void leaveReset() {
        resets--;
    }

    /** Whether this commit or rollback is a call. */
    boolean end() {
        boolean counts = hasStatements || resets == 0;
        hasStatements = false;
        return counts;
    }
}
