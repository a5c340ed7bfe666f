package com.shop;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.locks.LockSupport;
import org.h2.api.Trigger;

/** The shop's database: H2 in memory, behind a pool. */
public final class Database {
    static final int CUSTOMERS = 10;
    private static final int ORDERS = 300 * CUSTOMERS;

    private Database() {}

    static HikariDataSource open() throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setPoolName("shop");
        config.setJdbcUrl("jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1");
        config.setMaximumPoolSize(4);
        HikariDataSource pool = new HikariDataSource(config);
        try (Connection connection = pool.getConnection();
                Statement sql = connection.createStatement()) {
            sql.execute("create table orders (id int primary key, customer_id int)");
            sql.execute("create table order_lines (order_id int references orders, cents int)");
            sql.execute("insert into orders select x, mod(x, " + CUSTOMERS + ") from system_range(1, " + ORDERS + ")");
            sql.execute("insert into order_lines select id, 99 + mod(id * x, 5000) from orders, system_range(1, 3)");
            sql.execute("create index on orders (customer_id)");
            sql.execute(
                    "create trigger round_trip before select on order_lines call '" + RoundTrip.class.getName() + "'");
        }
        return pool;
    }

    /** Delays each statement as the way to a database on another machine would. */
    public static final class RoundTrip implements Trigger {
        private static final long NANOS = 2_000_000;

        @Override
        public void fire(Connection connection, Object[] oldRow, Object[] newRow) {
            LockSupport.parkNanos(NANOS);
        }
    }
}
