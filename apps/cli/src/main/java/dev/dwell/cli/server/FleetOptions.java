package dev.dwell.cli.server;

import dev.dwell.clickhouse.ClickHouseSettings;
import dev.dwell.core.BadInputException;
import dev.dwell.formats.text.TextInput;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make a server one node of a fleet. */
final class FleetOptions {
    @Option(
            names = "--kafka",
            paramLabel = "HOST:PORT",
            description = "Pass batches through Kafka, at these bootstrap servers.")
    private @Nullable String kafka;

    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            description = "Properties for Kafka: TLS, credentials, the topic.")
    private @Nullable Path kafkaConfig;

    @Option(
            names = "--clickhouse",
            paramLabel = "URL",
            split = ",",
            description = "Store in ClickHouse. For a cluster, name every server.")
    private List<String> clickHouse = new ArrayList<>();

    @Option(
            names = "--clickhouse-config",
            paramLabel = "FILE",
            description = "Properties for ClickHouse: TLS, credentials, the database and the cluster.")
    private @Nullable Path clickHouseConfig;

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            split = ",",
            description = "What this node of a fleet does: any of ingest, worker, query (all three).")
    private List<String> roles = new ArrayList<>();

    /** Null for a single node. */
    @Nullable
    Fleet fleet() throws IOException {
        Set<Fleet.Role> chosen = roles.isEmpty()
                ? EnumSet.allOf(Fleet.Role.class)
                : roles.stream().map(FleetOptions::role).collect(Collectors.toSet());
        if ((kafka == null && kafkaConfig != null) || (clickHouse.isEmpty() && clickHouseConfig != null)) {
            throw new BadInputException("--kafka-config needs --kafka, and --clickhouse-config needs --clickhouse");
        }
        if (kafka == null && clickHouse.isEmpty()) {
            if (chosen.size() < Fleet.Role.values().length) {
                throw new BadInputException(
                        "--role needs --clickhouse: the embedded store belongs to one node, which does everything");
            }
            return null;
        }
        return new Fleet(
                chosen,
                kafka,
                read(kafkaConfig),
                clickHouse.isEmpty() ? null : ClickHouseSettings.of(clickHouse, read(clickHouseConfig)));
    }

    private static Fleet.Role role(String name) {
        return Arrays.stream(Fleet.Role.values())
                .filter(role -> role.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                        () -> new BadInputException("there is no role '" + name + "': choose ingest, worker or query"));
    }

    private static Map<String, String> read(@Nullable Path file) throws IOException {
        Properties properties = new Properties();
        if (file != null) {
            try (Reader reader = TextInput.reader(Files.newInputStream(file))) {
                properties.load(reader);
            } catch (IllegalArgumentException e) {
                throw new BadInputException(file + " is not a properties file: " + e.getMessage(), e);
            }
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }
}
