package com.clinic;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Takes 5 ms, and 90 ms more for a currency that it has not seen. */
@RestController
class PriceController {
    private final Set<String> currencies = ConcurrentHashMap.newKeySet();

    PriceController() {
        currencies.add("EUR");
    }

    @GetMapping("/prices/{currency}")
    String price(@PathVariable String currency) throws InterruptedException {
        if (currencies.add(currency)) {
            loadExchangeRate();
        }
        Thread.sleep(5);
        return "40 " + currency;
    }

    private static void loadExchangeRate() throws InterruptedException {
        Thread.sleep(90);
    }
}
