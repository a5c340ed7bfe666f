package com.shop;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import javax.sql.DataSource;

/** Lists a customer's orders with their totals. The fault is an N+1: one statement for the orders, and one more for each. */
final class OrderHistory {
    private static final String ORDERS = "select id from orders where customer_id = ?";
    private static final String TOTAL = "select sum(cents) from order_lines where order_id = ?";
    private static final String ORDERS_WITH_TOTALS =
            "select id, sum(cents) from orders join order_lines on order_id = id where customer_id = ? group by id";

    private final DataSource database;
    private final boolean fixed;

    OrderHistory(DataSource database, boolean fixed) {
        this.database = database;
        this.fixed = fixed;
    }

    String of(long customer) throws SQLException {
        Map<Long, Long> totals = new TreeMap<>();
        try (Connection connection = database.getConnection();
                PreparedStatement query = connection.prepareStatement(fixed ? ORDERS_WITH_TOTALS : ORDERS)) {
            query.setLong(1, customer % Database.CUSTOMERS);
            try (ResultSet orders = query.executeQuery()) {
                while (orders.next()) {
                    totals.put(orders.getLong(1), fixed ? orders.getLong(2) : total(connection, orders.getLong(1)));
                }
            }
        }
        StringJoiner json = new StringJoiner(",", "[", "]");
        totals.forEach((order, cents) -> json.add("{\"order\":" + order + ",\"cents\":" + cents + "}"));
        return json.toString();
    }

    private static long total(Connection connection, long order) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(TOTAL)) {
            query.setLong(1, order);
            try (ResultSet sum = query.executeQuery()) {
                return sum.next() ? sum.getLong(1) : 0;
            }
        }
    }
}
