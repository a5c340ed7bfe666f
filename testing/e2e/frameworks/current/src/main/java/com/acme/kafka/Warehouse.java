package com.acme.kafka;

import com.acme.store.Stock;
import java.util.Map;

/** What both consumers do with a record. Each record costs one statement. */
final class Warehouse {
    private final Stock stock = new Stock();

    static Map<String, Object> consumerSettings(String broker, String group) {
        return Map.of("bootstrap.servers", broker, "group.id", group, "auto.offset.reset", "earliest");
    }

    void process(String value) {
        if (value.equals("recount")) {
            stock.recount();
        } else {
            stock.look(value);
        }
    }
}
