package com.acme.web;

import com.acme.store.Stock;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;

public final class OnJdk {
    private OnJdk() {}

    public static void main(String[] arguments) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        Stock stock = new Stock();
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 16);
        server.createContext("/store/", exchange -> answer(exchange, 404));
        server.createContext("/store/orders/", exchange -> {
            stock.look(exchange.getRequestURI().getPath());
            answer(exchange, 200);
        });
        server.createContext("/store/recount", exchange -> {
            stock.recount();
            answer(exchange, 201);
        });
        server.createContext("/store/busy", exchange -> answer(exchange, 503));
        server.createContext("/store/broken", exchange -> {
            throw new IllegalStateException("broken on purpose");
        });
        server.start();
        Console.serveUntilInputEnds(server.getAddress().getPort());
        server.stop(0);
    }

    private static void answer(HttpExchange exchange, int status) throws IOException {
        exchange.sendResponseHeaders(status, -1);
        exchange.close();
    }
}
