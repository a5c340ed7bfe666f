package dev.dwell.bench.slow;

import com.zaxxer.hikari.HikariDataSource;
import dev.dwell.e2e.agent.Work;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** One method for each way to lose time in a database. With 0 ms each is healthy. */
public final class DatabaseFaults {
    static final int POOL_SIZE = 3;

    /** A lookup of one part takes 2 ms, as over a network. Nothing indexes {@code stock}. */
    static final String SCHEMA = """
            create table accounts as select n as id, 0 as balance from generate_series(0, 9) n;
            create table stock as select n as part, 0 as amount from generate_series(1, 100000) n;
            create view parts as select id from accounts where (select pg_sleep(0.002))::text = '';
            analyze""";

    private final HikariDataSource pool = new HikariDataSource();

    DatabaseFaults(String url) {
        pool.setJdbcUrl(url);
        pool.setUsername("postgres");
        pool.setMaximumPoolSize(POOL_SIZE);
    }

    void loadOneByOne(int millis) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement part = connection.prepareStatement("select id from parts where id = ?")) {
            for (int i = 0; i <= millis / 2; i++) {
                part.setInt(1, i % 10);
                part.execute();
            }
        }
    }

    /** Each pass over the table takes about 4 ms. */
    void scan(int millis) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement scans = connection.prepareStatement(
                        "select (select sum(amount) from stock where part = n) from generate_series(1, ?) n")) {
            scans.setInt(1, millis / 3);
            scans.execute();
        }
    }

    /** Always slow, and never waits for a lock, though it takes one. */
    void scanToUpdate(int millis) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement update = connection.prepareStatement(
                        "update accounts set balance = (select sum((select"
                                + " sum(amount) from stock where part = n)) from generate_series(1, ?) n) where id = 9")) {
            update.setInt(1, millis / 3);
            update.execute();
        }
    }

    void debit() throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement update =
                        connection.prepareStatement("update accounts set balance = balance - 1 where id = 1")) {
            update.execute();
        }
    }

    /** Holds a connection, and the lock on the row that {@link #debit} needs. */
    void audit(int millis) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement lock =
                        connection.prepareStatement("select balance from accounts where id = 1 for update")) {
            connection.setAutoCommit(false);
            lock.execute();
            Work.sleep(millis);
            connection.commit();
        }
    }

    void holdConnection(int millis) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            Work.sleep(millis);
        }
    }

    void readBalance() throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement select = connection.prepareStatement("select balance from accounts where id = 2")) {
            select.execute();
        }
    }

    int connectionsInUse() {
        return pool.getHikariPoolMXBean().getActiveConnections();
    }
}
