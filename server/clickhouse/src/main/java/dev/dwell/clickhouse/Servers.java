package dev.dwell.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ServerException;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import dev.dwell.core.BadInputException;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.TooHeavyException;
import dev.dwell.server.store.UnavailableException;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;

/** Runs statements on ClickHouse. After a failure, the next statement goes to the next server. */
final class Servers implements AutoCloseable {
    private static final long QUERY_MEMORY_BYTES = 2L << 30;
    private static final Pattern TABLE = Pattern.compile("@(\\w+)");
    private static final int TIMEOUT_EXCEEDED = 159;
    private static final int MEMORY_LIMIT_EXCEEDED = 241;

    private final ClickHouseSettings settings;
    private final String prefix;
    private final List<Client> clients;
    private volatile int current;

    /** Takes one row of an answer, reading all of its columns. */
    interface RowReader {
        void read(CodedInputStream row) throws IOException;
    }

    /** @param prefix begins the name of each table */
    Servers(ClickHouseSettings settings, String prefix) {
        this.prefix = prefix;
        this.settings = settings;
        try {
            clients = settings.urls().stream().map(this::client).toList();
        } catch (ClickHouseException | IllegalArgumentException e) {
            throw new BadInputException("the ClickHouse settings are wrong: " + e.getMessage(), e);
        }
    }

    private Client client(String url) {
        return new Client.Builder()
                .addEndpoint(url)
                .setConnectTimeout(5, ChronoUnit.SECONDS)
                .setSocketTimeout(Store.QUERY_TIME.toSeconds() * 2, ChronoUnit.SECONDS)
                .setMaxConnections(64)
                .setOptions(settings.client())
                // An insert that the client repeated would store one attempt's rows twice.
                .setMaxRetries(0)
                .serverSetting("async_insert", "0")
                .serverSetting("distributed_foreground_insert", "1")
                .build();
    }

    int count() {
        return clients.size();
    }

    /** The table that holds one server's rows. */
    String local(ClickHouseTable table) {
        return prefix + table.local();
    }

    /** The table to read and write: in a cluster, the one that stands for every shard's. */
    String name(String table) {
        return prefix + table + (settings.cluster().isEmpty() ? "" : "_all");
    }

    void insert(ClickHouseTable table, ClickHouseFormat format, ByteString rows) {
        if (rows.isEmpty()) {
            return;
        }
        int server = current;
        InsertSettings options =
                new InsertSettings().setDatabase(settings.database()).compressClientRequest(true);
        try {
            clients.get(server)
                    .insert(name(table.local()), rows.newInput(), format, options)
                    .join()
                    .close();
        } catch (RuntimeException e) {
            throw failure(server, e);
        }
    }

    void query(Sql sql, RowReader each) {
        query(current, settings.database(), sql, each);
    }

    /** Runs a statement that answers nothing on one server. */
    void execute(int server, String database, String statement) {
        query(server, database, new Sql(statement), CodedInputStream::readRawByte);
    }

    void query(int server, String database, Sql sql, RowReader each) {
        QuerySettings options = new QuerySettings()
                .setFormat(ClickHouseFormat.RowBinary)
                .setDatabase(database)
                // Otherwise an error midway would arrive as bytes among the rows.
                .waitEndOfQuery(true)
                .serverSetting("max_execution_time", String.valueOf(Store.QUERY_TIME.toSeconds()))
                .serverSetting("max_memory_usage", String.valueOf(QUERY_MEMORY_BYTES));
        Map<String, Object> parameters = new HashMap<>();
        String text =
                sql.text(this::dialect, index -> bind("p" + index, sql.values().get(index), parameters));
        try (QueryResponse response =
                clients.get(server).query(text, parameters, options).join()) {
            CodedInputStream rows = CodedInputStream.newInstance(response.getInputStream(), 1 << 16);
            while (!rows.isAtEnd()) {
                each.read(rows);
                rows.resetSizeCounter();
            }
        } catch (TooHeavyException | BadInputException e) {
            throw e;
        } catch (Exception e) {
            if (unwrap(e) instanceof ServerException refusal && refusal.getCode() == TIMEOUT_EXCEEDED) {
                throw TooHeavyException.time();
            }
            if (unwrap(e) instanceof ServerException refusal && refusal.getCode() == MEMORY_LIMIT_EXCEEDED) {
                throw TooHeavyException.memory();
            }
            throw failure(server, e);
        }
    }

    private String dialect(String text) {
        return TABLE.matcher(text)
                .replaceAll(table -> name(table.group(1)))
                .replace(" IN (SELECT", " GLOBAL IN (SELECT")
                .replaceAll("total\\((\\w+)\\)", "accurateCast(sum(toInt128($1)), 'Int64')");
    }

    /** A text goes in hexadecimal, so that no escaping is involved. */
    private static String bind(String name, Object value, Map<String, Object> parameters) {
        if (value instanceof String text) {
            parameters.put(name, HexFormat.of().formatHex(text.getBytes(UTF_8)));
            return "unhex({" + name + ":String})";
        }
        parameters.put(name, value instanceof long[] numbers ? Arrays.toString(numbers) : value.toString());
        return "{" + name + (value instanceof long[] ? ":Array(Int64)}" : ":Int64}");
    }

    private UnavailableException failure(int server, Exception error) {
        current = (server + 1) % clients.size();
        Throwable cause = unwrap(error);
        while (!(cause instanceof ServerException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return new UnavailableException("ClickHouse at " + settings.urls().get(server) + " failed: " + reason, error);
    }

    private static Throwable unwrap(Exception error) {
        return error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    }

    @Override
    public void close() {
        clients.forEach(Client::close);
    }
}
