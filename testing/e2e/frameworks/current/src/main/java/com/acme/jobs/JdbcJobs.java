package com.acme.jobs;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** The same statements through each pool, and with none. The argument is the JDBC URL. */
public final class JdbcJobs {
    private JdbcJobs() {}

    public static void main(String[] arguments) throws SQLException, InterruptedException {
        try (Connection direct = DriverManager.getConnection(arguments[0]);
                Statement setUp = direct.createStatement();
                HikariDataSource hikari = new HikariDataSource();
                BasicDataSource dbcp = new BasicDataSource()) {
            setUp.execute("drop table if exists parcels");
            setUp.execute("create table parcels (weight int, label varchar(80))");
            hikari.setJdbcUrl(arguments[0]);
            hikari.setMaximumPoolSize(1);
            hikari.getConnection().close();
            dbcp.setUrl(arguments[0]);
            // On PostgreSQL a pool of statements runs queries of its own, to learn the schema.
            dbcp.setPoolPreparedStatements(arguments[0].startsWith("jdbc:h2:"));
            dbcp.getConnection().close();

            new DriverJob().run(direct);
            new HikariJob().run(hikari);
            new DbcpJob().run(dbcp);
        }
    }

    static void ship(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement plain = connection.createStatement();
                PreparedStatement insert = connection.prepareStatement("insert into parcels values (?, ?)");
                PreparedStatement select = connection.prepareStatement("select label from parcels where weight = ?")) {
            plain.executeUpdate("update parcels   set label = 'it''s a literal-secret'\n  where weight = 987654321");
            plain.executeQuery("/* comment-secret */ select weight from parcels where weight in (1, 2, 3)")
                    .close();
            plain.execute("select weight from parcels where weight in (4, 5) -- comment-secret");
            for (int weight = 0; weight < 5; weight++) {
                insert.setInt(1, weight);
                insert.setString(2, "parameter-secret");
                insert.addBatch();
            }
            insert.executeBatch();
            for (int weight = 0; weight < 3; weight++) {
                select.setInt(1, weight);
                select.executeQuery().close();
            }
            plain.addBatch("delete from parcels where weight = 1");
            plain.addBatch("delete from parcels where weight = 2");
            plain.executeBatch();
            connection.commit();
            try {
                plain.execute("select weight from nowhere where label = 'error-secret'");
            } catch (SQLException e) {
                connection.rollback();
            }
        }
    }
}

final class DriverJob {
    void run(Connection connection) throws SQLException, InterruptedException {
        JdbcJobs.ship(connection);
    }
}

final class HikariJob {
    void run(DataSource pool) throws SQLException, InterruptedException {
        try (Connection connection = pool.getConnection()) {
            JdbcJobs.ship(connection);
        }
    }
}

final class DbcpJob {
    void run(DataSource pool) throws SQLException, InterruptedException {
        try (Connection connection = pool.getConnection()) {
            JdbcJobs.ship(connection);
        }
    }
}
