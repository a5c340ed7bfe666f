package dev.dwell.clickhouse;

import dev.dwell.core.BadInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How to reach ClickHouse.
 *
 * @param urls the schema is created on each; the first that answers takes the reads and writes
 * @param cluster the cluster to spread the tables over; empty for one server
 * @param client options for ClickHouse's own client, such as {@code user} and {@code password}
 */
public record ClickHouseSettings(
        List<String> urls, String database, String cluster, boolean replicated, Map<String, String> client) {
    /** @param options {@code database}, {@code cluster} and {@code replicated}; all others are the client's */
    public static ClickHouseSettings of(List<String> urls, Map<String, String> options) {
        urls.forEach(ClickHouseSettings::checkUrl);
        Map<String, String> client = new HashMap<>(options);
        client.keySet().removeAll(Set.of("database", "cluster", "replicated"));
        return new ClickHouseSettings(
                urls,
                name(options.getOrDefault("database", "dwell")),
                name(options.getOrDefault("cluster", "")),
                Boolean.parseBoolean(options.get("replicated")),
                client);
    }

    private static void checkUrl(String url) {
        if (url.contains("@") || url.contains("?")) {
            throw new BadInputException(
                    "the ClickHouse URL must not hold credentials or options; put them in the --clickhouse-config file");
        }
        if (!url.matches("https?://[\\w.:\\[\\]-]+:\\d{1,5}/?")) {
            throw new BadInputException("'" + url + "' is not a ClickHouse URL such as http://clickhouse:8123");
        }
    }

    /** These names go into statements that take no parameters. */
    private static String name(String name) {
        if (!name.matches("[\\w-]*")) {
            throw new BadInputException(
                    "'" + name + "' cannot name a ClickHouse database or cluster: use letters, digits, '_' and '-'");
        }
        return name;
    }

    @Override
    public String toString() {
        return String.join(", ", urls);
    }
}
