package dev.dwell.duckdb;

import dev.dwell.server.store.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** The current row of a result. */
final class ResultRow implements Row {
    private final ResultSet rows;
    private int column;

    /** Carries a failure of the driver through code that knows no JDBC. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;
        final SQLException cause;

        Failure(SQLException cause) {
            super(cause);
            this.cause = cause;
        }
    }

    private interface Getter<T> {
        T get(ResultSet rows, int column) throws SQLException;
    }

    ResultRow(ResultSet rows) {
        this.rows = rows;
    }

    @Override
    public long number() {
        return next(ResultSet::getLong);
    }

    @Override
    public String text() {
        return next(ResultSet::getString);
    }

    @Override
    public byte[] bytes() {
        return next(ResultSet::getBytes);
    }

    @Override
    public long[] numbers() {
        return Arrays.stream(list()).mapToLong(Long.class::cast).toArray();
    }

    @Override
    public double[] reals() {
        return Arrays.stream(list()).mapToDouble(Double.class::cast).toArray();
    }

    @Override
    public List<String> texts() {
        return Arrays.stream(list()).map(String.class::cast).toList();
    }

    private Object[] list() {
        return next((result, at) -> (Object[]) result.getArray(at).getArray());
    }

    private <T> T next(Getter<T> getter) {
        try {
            return getter.get(rows, ++column);
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }
}
