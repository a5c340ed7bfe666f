package dev.dwell.e2e.hooks;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Redis;

/** Skips a test whose server is not installed, except in CI. */
final class Installed {
    private static final boolean CI = "true".equals(System.getenv("CI"));

    private Installed() {}

    static void postgres() {
        assumeTrue(CI || Postgres.isInstalled(), "PostgreSQL is not installed");
    }

    static void redis() {
        assumeTrue(CI || Redis.isInstalled(), "redis-server is not installed");
    }
}
