package com.shop;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Quotes a delivery. The fault: it asks a slow carrier every time, though rates do not change. */
final class Shipping {
    private final Map<Integer, String> rates = new ConcurrentHashMap<>();
    private final URI carrier;
    private final boolean fixed;

    Shipping(URI carrier, boolean fixed) {
        this.carrier = carrier;
        this.fixed = fixed;
    }

    String quote(int zone) throws IOException {
        String rate = fixed ? rates.get(zone) : null;
        if (rate == null) {
            rate = askCarrier(zone);
            rates.put(zone, rate);
        }
        return "{\"cents\":" + rate + "}";
    }

    private String askCarrier(int zone) throws IOException {
        try (InputStream answer = carrier.resolve("/rates/" + zone).toURL().openStream()) {
            return new String(answer.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
