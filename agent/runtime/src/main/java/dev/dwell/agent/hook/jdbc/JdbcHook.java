package dev.dwell.agent.hook.jdbc;

import dev.dwell.agent.call.CallName;
import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.request.CallTimer;
import dev.dwell.agent.request.OpenCall;
import dev.dwell.agent.request.Task;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Times the outermost of a pool's proxies and the driver under them, so that a call counts once. */
public final class JdbcHook implements Hook {
    private static final String WITH_SQL = "(Ljava/lang/String;";
    private static final Set<String> EXECUTES = Set.of(
            "execute", "executeQuery", "executeUpdate", "executeLargeUpdate", "executeBatch", "executeLargeBatch");
    private static final CallName UNKNOWN = CallNames.of(CallName.SQL, "[prepared before the hooks saw it]");

    private final CallTimer timer;

    /** The text of each open prepared statement, and of each plain one's batch. */
    private final WeakTable<CallName> statements = new WeakTable<>(1 << 14);

    private final ClassValue<CallName> pools = new ClassValue<>() {
        @Override
        protected CallName computeValue(Class<?> type) {
            String name = type.getName();
            return CallNames.of(CallName.CONNECTION, name.substring(name.lastIndexOf('.') + 1));
        }
    };

    @SuppressWarnings("ThreadLocalUsage") // It must not outlive a recording's hooks.
    private final ThreadLocal<Transaction> transactions = ThreadLocal.withInitial(Transaction::new);

    private final Advice<Transaction> reset =
            new Advice<>((self, a, b) -> enterReset(self), (transaction, result, thrown) -> transaction.leaveReset());
    private final Advice<Object> prepare = new Advice<>((self, sql, more) -> sql, this::prepared);
    private final Advice<Object> addBatch = Advice.before((self, sql, none) -> addBatch(self, sql));
    private final Advice<Object> close = Advice.before((self, a, b) -> close(self));
    private final Advice<OpenCall> execute = new Advice<>((self, sql, more) -> execute(self, sql), JdbcHook::executed);
    private final Advice<OpenCall> commit = endingTransaction("commit");
    private final Advice<OpenCall> rollback = endingTransaction("rollback");
    private final Advice<OpenCall> getConnection = Advice.timing((self, a, b) -> getConnection(self));

    public JdbcHook(CallTimer timer) {
        this.timer = timer;
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        boolean withSql = descriptor.startsWith(WITH_SQL);
        if (EXECUTES.contains(method)) {
            return withSql || descriptor.startsWith("()") ? execute : null;
        }
        switch (method) {
            case "prepareStatement":
            case "prepareCall":
                return withSql ? prepare : null;
            case "addBatch":
                return withSql ? addBatch : null;
            case "close":
                return className.contains("Statement") ? close : className.contains("Connection") ? reset : null;
            case "setAutoCommit":
                return reset;
            case "commit":
                return descriptor.equals("()V") ? commit : null;
            case "rollback":
                return descriptor.equals("()V") ? rollback : null;
            case "getConnection":
                return descriptor.endsWith(")Ljava/sql/Connection;") && !className.contains("Statement")
                        ? getConnection
                        : null;
            default:
                return null;
        }
    }

    /** Also outside a request: a statement may be prepared once and used by many. */
    private void prepared(Object sql, @Nullable Object statement, @Nullable Throwable thrown) {
        if (statement instanceof Statement && statements.get(statement) == null) {
            statements.add(statement, timer.names().sql((String) sql));
        }
    }

    private void addBatch(Object statement, @Nullable Object sql) {
        if (sql != null && statement instanceof Statement && timer.caller() != null) {
            statements.remove(statement);
            statements.add(statement, timer.names().sql((String) sql));
        }
    }

    /** Only frees the slot sooner than a collection would. */
    private void close(@Nullable Object statement) {
        if (statement != null) {
            statements.remove(statement);
        }
    }

    private @Nullable OpenCall execute(Object statement, @Nullable Object sql) {
        Task caller = timer.caller();
        if (caller == null || !(statement instanceof Statement)) {
            return null;
        }
        transactions.get().executed();
        CallName name = sql == null ? statements.get(statement) : timer.names().sql((String) sql);
        return timer.begin(caller, name == null ? UNKNOWN : name);
    }

    private static void executed(OpenCall call, @Nullable Object result, @Nullable Throwable thrown) {
        long rows = result instanceof Number ? ((Number) result).longValue() : 0;
        call.end(thrown != null, result instanceof int[] ? ((int[]) result).length : rows);
    }

    private Advice<OpenCall> endingTransaction(String text) {
        CallName name = CallNames.of(CallName.SQL, text);
        return Advice.timing(
                (self, a, b) -> begin(isInRequest(self) && transactions.get().end() ? name : null));
    }

    private @Nullable Transaction enterReset(@Nullable Object connection) {
        return isInRequest(connection) ? transactions.get().enterReset() : null;
    }

    private boolean isInRequest(@Nullable Object connection) {
        return connection instanceof Connection && timer.caller() != null;
    }

    private @Nullable OpenCall getConnection(Object source) {
        return begin(source instanceof DataSource ? pools.get(source.getClass()) : null);
    }

    private @Nullable OpenCall begin(@Nullable CallName name) {
        Task caller = name == null ? null : timer.caller();
        return caller == null || name == null ? null : timer.begin(caller, name);
    }
}
