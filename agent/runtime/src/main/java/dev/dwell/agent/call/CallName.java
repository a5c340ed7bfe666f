package dev.dwell.agent.call;

import dev.dwell.agent.config.Identity;
import org.jspecify.annotations.Nullable;

/** What a call is counted under: its kind, and its text without literals. */
public final class CallName {
    public static final String SQL = "sql";
    public static final String CONNECTION = "connection";
    public static final String HTTP = "http";
    public static final String GRPC = "grpc";
    public static final String REDIS = "redis";
    public static final String KAFKA = "kafka";

    public final String kind;
    public final String text;

    /** Null unless it is a statement that locks rows. */
    final @Nullable LockingStatement locking;

    final boolean endsTransaction;
    private final int hash;

    CallName(String kind, String text) {
        this.kind = kind;
        this.text = Identity.clip(text);
        this.hash = kind.hashCode() * 31 + this.text.hashCode();
        this.locking = kind.equals(SQL) ? LockingStatement.of(text) : null;
        this.endsTransaction =
                kind.equals(SQL) && (text.equalsIgnoreCase("commit") || text.equalsIgnoreCase("rollback"));
    }

    /** The name for those of its kind that a table has no room for. */
    CallName other() {
        return new CallName(kind, "[other]");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof CallName
                        && hash == ((CallName) other).hash
                        && text.equals(((CallName) other).text)
                        && kind.equals(((CallName) other).kind));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
