package com.shop;

import java.text.NumberFormat;
import java.util.Locale;
import java.util.Random;

/** Lists products. The fault: a new formatter for every item. */
final class Catalog {
    private static final int PAGE_SIZE = 1000;

    private final int[] priceCents = new Random(2).ints(PAGE_SIZE, 99, 50_000).toArray();
    private final boolean fixed;

    Catalog(boolean fixed) {
        this.fixed = fixed;
    }

    String page() {
        NumberFormat shared = priceFormat();
        StringBuilder json = new StringBuilder("[");
        for (int product = 0; product < PAGE_SIZE; product++) {
            NumberFormat format = fixed ? shared : priceFormat();
            json.append(product == 0 ? "{\"id\":" : ",{\"id\":")
                    .append(product)
                    .append(",\"price\":\"")
                    .append(format.format(priceCents[product] / 100.0))
                    .append("\"}");
        }
        return json.append(']').toString();
    }

    private static NumberFormat priceFormat() {
        return NumberFormat.getCurrencyInstance(Locale.US);
    }
}
