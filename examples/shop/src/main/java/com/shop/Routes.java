package com.shop;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.RoutingHandler;
import io.undertow.server.handlers.BlockingHandler;
import io.undertow.util.Headers;
import java.util.Deque;
import java.util.Set;

/** The shop's HTTP endpoints. Each is a Dwell request. */
final class Routes {
    private final RoutingHandler routing = new RoutingHandler();

    Routes(Set<Fault> fixed, Carrier carrier, Invoices invoices) {
        Catalog catalog = new Catalog(fixed.contains(Fault.ALLOCATION));
        Recommendations recommendations = new Recommendations(fixed.contains(Fault.HASHSET));
        Stock stock = new Stock(fixed.contains(Fault.LOCK));
        Shipping shipping = new Shipping(carrier.url(), fixed.contains(Fault.DOWNSTREAM));

        add("GET", "/products", id -> catalog.page());
        add("GET", "/recommendations/{id}", recommendations::forCustomer);
        add("POST", "/orders", id -> stock.reserve());
        add("POST", "/restock", id -> stock.restock());
        add("GET", "/shipping/{id}", id -> shipping.quote((int) (id % 2)));
        add("GET", "/invoices/{id}", invoices::create);
    }

    HttpHandler handler() {
        return routing;
    }

    private void add(String method, String path, Endpoint endpoint) {
        String route = method + " " + path;
        routing.add(method, path, new BlockingHandler(exchange -> serve(route, endpoint, exchange)));
    }

    private static void serve(String route, Endpoint endpoint, HttpServerExchange exchange) throws Exception {
        Deque<String> parameter = exchange.getQueryParameters().get("id");
        if (parameter != null && !parameter.getFirst().matches("\\d{1,18}")) {
            exchange.setStatusCode(400);
            return;
        }
        long id = parameter == null ? 0 : Long.parseLong(parameter.getFirst());
        try (Request request = Dwell.request(route)) {
            // Under OpenTelemetry the request began earlier, with a span that does not know Undertow's route.
            Dwell.current().name(route);
            request.label("tier", id % 5 == 4 ? "business" : "retail");
            String json = endpoint.answer(id);
            exchange.getResponseHeaders().put(Headers.CONTENT_TYPE, "application/json");
            exchange.getResponseSender().send(json);
        }
    }

    private interface Endpoint {
        String answer(long id) throws Exception;
    }
}
