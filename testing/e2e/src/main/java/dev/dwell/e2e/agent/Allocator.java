package dev.dwell.e2e.agent;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Allocates so many megabytes and ends; with a port too, does that for each request there instead. */
public final class Allocator {
    static volatile @Nullable Object sink;

    private Allocator() {}

    public static void main(String[] args) throws IOException {
        int megabytes = Integer.parseInt(args[0]);
        if (args.length == 1) {
            fill(megabytes);
            return;
        }
        fill(500);
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[1])), 0);
        server.createContext("/", exchange -> {
            fill(megabytes);
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
    }

    private static void fill(int megabytes) {
        for (int kilobyte = 0; kilobyte < megabytes << 10; kilobyte++) {
            sink = new byte[1008];
        }
    }
}
