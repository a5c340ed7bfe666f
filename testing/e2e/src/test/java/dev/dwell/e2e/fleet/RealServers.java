package dev.dwell.e2e.fleet;

import dev.dwell.localcluster.ClickHouseLibrary;
import java.io.IOException;
import org.junit.jupiter.api.Assumptions;

/** What every fleet test needs first. */
public final class RealServers {
    private RealServers() {}

    /** Skips the test where ClickHouse cannot be had, except in CI. */
    public static void require() throws IOException, InterruptedException {
        try {
            ClickHouseLibrary.fetch();
        } catch (IOException e) {
            Assumptions.assumeTrue("true".equals(System.getenv("CI")), e::getMessage);
            throw e;
        }
    }
}
