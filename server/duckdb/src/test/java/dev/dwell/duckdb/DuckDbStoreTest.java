package dev.dwell.duckdb;

import dev.dwell.server.store.Store;
import dev.dwell.server.store.StoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;

class DuckDbStoreTest extends StoreContract {
    @TempDir
    static Path data;

    @Override
    protected Store open() {
        return new DuckDbStore(data, new DuckDbStore.Limits(RETENTION.length(), Long.MAX_VALUE), RETENTION.clock());
    }

    @AfterAll
    void stop() {
        closeStore();
    }
}
