package dev.dwell.e2e.hooks;

import com.sun.net.httpserver.HttpServer;
import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.io.IOException;
import java.net.InetSocketAddress;

/** A server whose handlers mark their own requests. It serves until its standard input ends. */
public final class NamedByHand {
    private NamedByHand() {}

    public static void main(String[] arguments) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 16);
        server.createContext("/opened", exchange -> {
            try (Request request = Dwell.request("checkout")) {
                exchange.sendResponseHeaders(200, -1);
            }
            exchange.close();
        });
        server.createContext("/renamed", exchange -> {
            Dwell.current().name("refund");
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
        System.out.println(
                "Listening on http://127.0.0.1:" + server.getAddress().getPort());
        System.in.readAllBytes();
        server.stop(0);
    }
}
