package dev.dwell.duckdb;

import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Store;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** One DuckDB engine, to which every segment's file is attached, so that they share its threads and its memory limit. */
final class Database implements AutoCloseable {
    private static final long MEMORY_BYTES =
            Math.max(256L << 20, Runtime.getRuntime().maxMemory() / 2);

    private static final Pattern DAMAGE = Pattern.compile(
            "Corrupt (database|WAL) file|Could not read (all|enough) bytes|not a valid DuckDB database file|Serialization Error");

    private final DuckDBConnection root;

    /** Takes one row of an answer. */
    interface RowReader {
        void read(ResultSet row) throws SQLException, IOException;
    }

    /** @param logBytes how large a file's log may grow before the engine moves it into the file */
    Database(Path spill, long logBytes, int threads) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("memory_limit", (MEMORY_BYTES >> 20) + "MiB");
        settings.setProperty("checkpoint_threshold", (logBytes >> 20) + "MiB");
        settings.setProperty("threads", Integer.toString(threads));
        settings.setProperty("temp_directory", spill.toString());
        settings.setProperty("max_temp_directory_size", "1GiB");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("jdbc_stream_results", "true");
        root = new DuckDBDriver().connect("jdbc:duckdb:", settings).unwrap(DuckDBConnection.class);
        deleteUnpackedLibrary();
    }

    /** The driver unpacks 70 MB at each start and deletes it only on a clean exit. Once mapped, it need not stay. */
    private static void deleteUnpackedLibrary() {
        try (Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
            mappings.filter(line -> line.matches(".*/libduckdb_java\\d+\\.so"))
                    .findFirst()
                    .ifPresent(line -> new File(line.substring(line.indexOf('/'))).delete());
        } catch (IOException | UncheckedIOException e) {
            // Not Linux: the driver's own clean-up remains.
        }
    }

    /** @param blockBytes applies if the file is new */
    void attach(Path file, String catalog, int blockBytes) throws SQLException {
        // ATTACH takes no parameters. The storage version is named so that an upgraded driver keeps writing it.
        String options = Files.exists(file) ? "" : " (STORAGE_VERSION 'v1.4.0', BLOCK_SIZE " + blockBytes + ")";
        execute("ATTACH '" + file.toString().replace("'", "''") + "' AS " + catalog + options);
    }

    void detach(String catalog) throws SQLException {
        execute("DETACH DATABASE IF EXISTS " + catalog);
    }

    /** Whether a failure comes from a file's contents, so that trying again cannot help. The driver has no code for it. */
    static boolean isDamage(Throwable failure) {
        return DAMAGE.matcher(firstLine(failure)).find();
    }

    static String firstLine(Throwable error) {
        return String.valueOf(error.getMessage()).lines().findFirst().orElse("");
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = root.duplicate();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    DuckDBConnection connect(String catalog) throws SQLException {
        DuckDBConnection connection = root.duplicate();
        try (Statement statement = connection.createStatement()) {
            statement.execute("USE " + catalog);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    void query(String catalog, Sql sql, RowReader each) throws SQLException, IOException {
        long deadline = System.nanoTime() + Store.QUERY_TIME.toNanos();
        try {
            run(catalog, "", sql, deadline, each);
        } catch (SQLException e) {
            // The driver gives this text for any failure before a streamed answer's first row. EXPLAIN is not streamed.
            if (firstLine(e).endsWith("Invalid result set")) {
                run(catalog, "EXPLAIN ANALYZE ", sql, deadline, plan -> {});
            }
            throw e;
        }
    }

    private void run(String catalog, String prefix, Sql sql, long deadline, RowReader each)
            throws SQLException, IOException {
        long leftNanos = deadline - System.nanoTime();
        if (leftNanos <= 0) {
            throw new SQLTimeoutException();
        }
        try (Connection connection = connect(catalog);
                PreparedStatement statement = prepare(connection, prefix, sql)) {
            statement.setQueryTimeout((int) Math.ceil(leftNanos / 1e9));
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    each.read(rows);
                }
            } catch (ResultRow.Failure e) {
                throw e.cause;
            }
        }
    }

    /** The statement is closed with its connection. */
    static PreparedStatement prepare(Connection connection, String prefix, Sql sql) throws SQLException {
        List<Object> values = sql.values();
        PreparedStatement statement = connection.prepareStatement(prefix
                + sql.text(
                        text -> text.replace("@", ""),
                        index -> values.get(index) instanceof long[] ? "(SELECT unnest(?::BIGINT[]))" : "?"));
        for (int index = 0; index < values.size(); index++) {
            Object value = values.get(index);
            statement.setObject(
                    index + 1,
                    value instanceof long[] list
                            ? connection.createArrayOf(
                                    "BIGINT", Arrays.stream(list).boxed().toArray())
                            : value);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        root.close();
    }
}
