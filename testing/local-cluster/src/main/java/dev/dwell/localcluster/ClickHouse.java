package dev.dwell.localcluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One ClickHouse server. Its {@code default} user has no password. */
public final class ClickHouse extends Daemon {
    /** The name of the cluster that {@link #shards} makes. */
    public static final String CLUSTER = "local";

    /** A second user, for trying credentials. */
    public static final String USER = "dwell";

    public static final String PASSWORD = "local-only";

    private final int httpPort = freePort();
    private final int nativePort = freePort();
    private List<ClickHouse> cluster = List.of(this);

    public ClickHouse(Path folder) {
        super(folder);
    }

    /** Servers, not yet started, that are each one shard of a cluster. */
    public static List<ClickHouse> shards(Path folder, int count) {
        List<ClickHouse> shards = IntStream.range(0, count)
                .mapToObj(shard -> new ClickHouse(folder.resolve("shard" + shard)))
                .toList();
        shards.forEach(shard -> shard.cluster = shards);
        return shards;
    }

    /** The value for {@code --clickhouse}. */
    public String url() {
        return "http://127.0.0.1:" + httpPort;
    }

    @Override
    List<String> prepare() throws IOException, InterruptedException {
        String shards = cluster.stream()
                .map(shard ->
                        "<shard><replica><host>127.0.0.1</host><port>" + shard.nativePort + "</port></replica></shard>")
                .collect(Collectors.joining());
        Files.writeString(folder.resolve("config.xml"), """
                <clickhouse>
                  <users_config>users.xml</users_config>
                  <remote_servers><%1$s>%2$s</%1$s></remote_servers>
                </clickhouse>
                """.formatted(CLUSTER, shards));
        Files.writeString(folder.resolve("users.xml"), """
                <clickhouse>
                  <profiles><default/></profiles>
                  <quotas><default/></quotas>
                  <users>
                    <default><password/><networks><ip>127.0.0.1</ip></networks></default>
                    <%1$s><password>%2$s</password><networks><ip>127.0.0.1</ip></networks></%1$s>
                  </users>
                </clickhouse>
                """.formatted(USER, PASSWORD));
        // The last statement reads standard input, so the server lives until its parent closes that.
        return List.of(
                ClickHouseMain.class.getName(),
                ClickHouseLibrary.fetch().toString(),
                "--config-file=config.xml",
                "--path=data",
                "--listen_host=127.0.0.1",
                "--http_port=" + httpPort,
                "--tcp_port=" + nativePort,
                "--query=SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP; SELECT count() FROM file('/dev/stdin', LineAsString)");
    }

    @Override
    boolean isReady() {
        return isListening(httpPort);
    }
}
