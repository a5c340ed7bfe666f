package dev.dwell.e2e.fleet;

import dev.dwell.clickhouse.ClickHouseSettings;
import dev.dwell.clickhouse.ClickHouseStore;
import dev.dwell.localcluster.ClickHouse;
import dev.dwell.server.source.StoreContract;
import dev.dwell.server.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class ShardedStoreTest extends StoreContract {
    private List<ClickHouse> shards = List.of();

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        RealServers.require();
        shards = ClickHouse.shards(folder, 2);
        for (ClickHouse shard : shards) {
            shard.start();
        }
    }

    @AfterAll
    void stop() {
        closeStore();
        shards.forEach(ClickHouse::close);
    }

    @Override
    protected Store open() {
        List<String> urls = shards.stream().map(ClickHouse::url).toList();
        return new ClickHouseStore(
                ClickHouseSettings.of(urls, Map.of("cluster", ClickHouse.CLUSTER)),
                RETENTION.length(),
                RETENTION.clock());
    }
}
