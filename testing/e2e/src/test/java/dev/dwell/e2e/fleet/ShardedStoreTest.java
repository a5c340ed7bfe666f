package dev.dwell.e2e.fleet;

import dev.dwell.clickhouse.ClickHouseSettings;
import dev.dwell.clickhouse.ClickHouseStore;
import dev.dwell.e2e.FullCheck;
import dev.dwell.localcluster.ClickHouse;
import dev.dwell.server.Node;
import dev.dwell.server.source.StoreContract;
import dev.dwell.server.source.Stores;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

@FullCheck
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
        closeStores();
        shards.forEach(ClickHouse::close);
    }

    @Override
    protected Stores open(Node owner) {
        ClickHouseSettings settings = ClickHouseSettings.of(
                shards.stream().map(ClickHouse::url).toList(), Map.of("cluster", ClickHouse.CLUSTER));
        return owner.stores(
                ClickHouseStore.raw(settings, RETENTION.length(), RETENTION.clock()),
                ClickHouseStore.rollups(settings, ROLLUP_RETENTION, RETENTION.clock()),
                ROLLUP_RETENTION);
    }
}
