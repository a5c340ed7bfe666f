package dev.dwell.clickhouse;

import dev.dwell.core.BadInputException;
import dev.dwell.server.store.Schema;
import dev.dwell.server.store.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings a server's schema to this version's. Each step can be repeated, so nodes may start together or be cut short. */
final class Migration {
    /** The schema's version is the number of these that have been applied. */
    private static final List<String> STEPS = List.of("001-tables.sql", "002-intervals.sql", "003-shared.sql");

    private final Servers servers;
    private final int server;
    private final ClickHouseSettings settings;

    Migration(Servers servers, int server, ClickHouseSettings settings) {
        this.servers = servers;
        this.server = server;
        this.settings = settings;
    }

    /** @param retention null to leave the tables' TTLs as they are */
    void apply(List<ClickHouseTable> tables, @Nullable Duration retention) {
        if (number("system", new Sql("SELECT count() FROM databases WHERE name = ?", settings.database())) == 0) {
            servers.execute(server, "system", "CREATE DATABASE IF NOT EXISTS `" + settings.database() + "`");
        }
        if (!hasTable("schema_version", "")) {
            execute("CREATE TABLE IF NOT EXISTS schema_version (version Int64) ENGINE = MergeTree ORDER BY version");
        }
        long version = number(settings.database(), new Sql("SELECT max(version) FROM schema_version"));
        if (version > STEPS.size()) {
            throw new BadInputException("the ClickHouse database " + settings.database()
                    + " was written by a newer version of Dwell (schema " + version + ", and this version reads "
                    + STEPS.size() + "); upgrade this node");
        }
        for (int step = (int) version; step < STEPS.size(); step++) {
            for (String statement : Schema.statements(Migration.class, STEPS.get(step))) {
                execute(statement
                        .replace("$engine", engine("MergeTree"))
                        .replace("$replacing", engine("ReplacingMergeTree", "used_ms")));
            }
            execute("INSERT INTO schema_version SELECT " + (step + 1));
        }
        for (ClickHouseTable table : tables) {
            if (!hasTable(servers.name(table.local()), "")) {
                execute("CREATE TABLE IF NOT EXISTS %s AS %s ENGINE = Distributed('%s', '%s', '%2$s', %s)"
                        .formatted(
                                servers.name(table.local()),
                                servers.local(table),
                                settings.cluster(),
                                settings.database(),
                                table.shardKey()));
            }
            if (retention != null && !hasTable(servers.local(table), table.ttl(retention))) {
                execute("ALTER TABLE " + servers.local(table) + " MODIFY TTL " + table.ttl(retention)
                        + " SETTINGS mutations_sync = 0");
            }
        }
    }

    private String engine(String family, String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        if (settings.replicated()) {
            all.addAll(0, List.of("'/clickhouse/tables/{shard}/{database}/{table}'", "'{replica}'"));
        }
        return (settings.replicated() ? "Replicated" : "") + family + "(" + String.join(", ", all) + ")";
    }

    private boolean hasTable(String name, String inDefinition) {
        Sql select = new Sql(
                "SELECT count() FROM tables WHERE database = ? AND name = ? AND position(engine_full, ?) > 0",
                settings.database(),
                name,
                inDefinition);
        return number("system", select) > 0;
    }

    private long number(String database, Sql select) {
        long[] answer = {0};
        servers.query(server, database, select, row -> answer[0] = row.readFixed64());
        return answer[0];
    }

    private void execute(String statement) {
        servers.execute(server, settings.database(), statement);
    }
}
