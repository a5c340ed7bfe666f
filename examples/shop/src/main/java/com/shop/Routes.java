package com.shop;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/** The shop's HTTP endpoints. */
final class Routes implements HttpHandler {
    private static final Pattern ID = Pattern.compile("(?<=/)\\d{1,18}(?=/|$)");

    private final Map<String, Endpoint> endpoints = new HashMap<>();

    Routes(Set<Fault> fixed, Carrier carrier, Invoices invoices, DataSource database) {
        Catalog catalog = new Catalog(fixed.contains(Fault.ALLOCATION));
        Recommendations recommendations = new Recommendations(fixed.contains(Fault.HASHSET));
        Stock stock = new Stock(fixed.contains(Fault.LOCK));
        Shipping shipping = new Shipping(carrier.url(), fixed.contains(Fault.DOWNSTREAM));
        OrderHistory history = new OrderHistory(database, fixed.contains(Fault.N_PLUS_1));

        Visits visits = new Visits(fixed.contains(Fault.LEAK));
        endpoints.put("GET /products", id -> {
            visits.visit();
            return catalog.page();
        });
        endpoints.put("GET /recommendations/{id}", recommendations::forCustomer);
        endpoints.put("POST /orders", id -> stock.reserve());
        endpoints.put("POST /restock", id -> stock.restock());
        endpoints.put("GET /shipping/{id}", id -> shipping.quote((int) (id % 2)));
        endpoints.put("GET /invoices/{id}", invoices::create);
        endpoints.put("GET /customers/{id}/orders", history::of);
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Matcher path = ID.matcher(exchange.getRequestURI().getPath());
        long id = path.find() ? Long.parseLong(path.group()) : 0;
        Endpoint endpoint = endpoints.get(exchange.getRequestMethod() + " " + path.replaceFirst("{id}"));
        int status = endpoint == null ? 404 : 200;
        String json;
        try {
            json = endpoint == null ? "{\"error\":\"not found\"}" : endpoint.answer(id);
        } catch (Exception e) {
            status = 500;
            json = "{\"error\":\"" + e.getClass().getSimpleName() + "\"}";
        }
        try (exchange) {
            byte[] body = json.getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private interface Endpoint {
        String answer(long id) throws Exception;
    }
}
