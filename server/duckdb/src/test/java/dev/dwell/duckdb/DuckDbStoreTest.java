package dev.dwell.duckdb;

import dev.dwell.server.Node;
import dev.dwell.server.source.StoreContract;
import dev.dwell.server.source.Stores;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;

class DuckDbStoreTest extends StoreContract {
    @TempDir
    static Path data;

    @Override
    protected Stores open(Node owner) {
        return EmbeddedNode.open(
                owner,
                data,
                new DuckDbStore.Limits(RETENTION.length(), Long.MAX_VALUE),
                ROLLUP_RETENTION,
                RETENTION.clock());
    }

    @AfterAll
    void stop() {
        closeStores();
    }
}
