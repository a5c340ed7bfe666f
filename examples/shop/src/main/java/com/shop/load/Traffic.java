package com.shop.load;

import java.util.List;

/** Some customers who each send one kind of request, wait for the answer, pause, and send the next. */
record Traffic(String name, String method, String path, int customers, int pauseMillis) {
    /** Light enough for two cores, and enough to bring out every fault. */
    static final List<Traffic> ALL = List.of(
            new Traffic("products", "GET", "/products", 1, 40),
            new Traffic("recommendations", "GET", "/recommendations/{id}", 1, 60),
            new Traffic("orders", "POST", "/orders", 2, 250),
            new Traffic("restock", "POST", "/restock", 1, 5000),
            new Traffic("shipping", "GET", "/shipping/{id}", 1, 2500),
            new Traffic("history", "GET", "/customers/{id}/orders", 1, 2000),
            new Traffic("invoices", "GET", "/invoices/{id}", 5, 3000));
}
