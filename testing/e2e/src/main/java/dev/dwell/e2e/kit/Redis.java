package dev.dwell.e2e.kit;

import java.io.IOException;
import java.util.List;

/** A real Redis on loopback, which keeps nothing. */
public final class Redis implements AutoCloseable {
    private final int port = Programs.freePort();
    private final Child server;

    public Redis() throws IOException {
        server = Child.start(Programs.untilInputEnds(
                "TERM", List.of("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", "")));
        server.awaitOutput("Ready to accept connections");
    }

    public static boolean isInstalled() {
        return Programs.onPath("redis-server").isPresent();
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        try (server) {
            server.finish();
        }
    }
}
