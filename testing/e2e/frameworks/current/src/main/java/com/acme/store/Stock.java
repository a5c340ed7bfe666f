package com.acme.store;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Stock levels in an embedded database. */
public final class Stock {
    private final Connection database;

    public Stock() {
        try {
            database = DriverManager.getConnection("jdbc:h2:mem:;INIT=create table stock (item varchar, amount int)");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs one statement. */
    public synchronized void look(String item) {
        try (PreparedStatement statement = database.prepareStatement("select amount from stock where item = ?")) {
            statement.setString(1, item);
            statement.executeQuery().close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Takes 400 ms, and runs one statement. */
    public void recount() {
        try {
            Thread.sleep(400);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        look("everything");
    }
}
