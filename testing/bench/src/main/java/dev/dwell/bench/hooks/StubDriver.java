package dev.dwell.bench.hooks;

import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import net.bytebuddy.ByteBuddy;

/**
 * A JDBC driver that does nothing, so that only what an agent adds takes time. Its classes are abstract and get empty
 * subclasses at run time, which spares them JDBC's other 150 methods.
 */
public final class StubDriver {
    private static final Constructor<? extends StubStatement> STATEMENT =
            constructor(StubStatement.class, Connection.class);

    private StubDriver() {}

    static Connection connect() throws ReflectiveOperationException {
        return constructor(StubConnection.class).newInstance();
    }

    private static <T> Constructor<? extends T> constructor(Class<T> type, Class<?>... parameters) {
        try {
            return new ByteBuddy()
                    .subclass(type)
                    .make()
                    .load(type.getClassLoader())
                    .getLoaded()
                    .getConstructor(parameters);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    public abstract static class StubConnection implements Connection {
        @Override
        public PreparedStatement prepareStatement(String sql) throws SQLException {
            try {
                return STATEMENT.newInstance(this);
            } catch (ReflectiveOperationException e) {
                throw new SQLException(e);
            }
        }

        /** OpenTelemetry asks for the URL and the user, once. */
        @Override
        public DatabaseMetaData getMetaData() {
            return (DatabaseMetaData) Proxy.newProxyInstance(
                    StubDriver.class.getClassLoader(),
                    new Class<?>[] {DatabaseMetaData.class},
                    (proxy, method, arguments) -> "jdbc:postgresql://127.0.0.1/stub");
        }

        @Override
        public boolean getAutoCommit() {
            return true;
        }

        @Override
        public boolean isWrapperFor(Class<?> type) {
            return false;
        }
    }

    public abstract static class StubStatement implements PreparedStatement {
        private final Connection connection;

        public StubStatement(Connection connection) {
            this.connection = connection;
        }

        @Override
        public boolean execute() {
            return true;
        }

        @Override
        public void close() {}

        @Override
        public Connection getConnection() {
            return connection;
        }

        @Override
        public boolean isWrapperFor(Class<?> type) {
            return false;
        }
    }
}
