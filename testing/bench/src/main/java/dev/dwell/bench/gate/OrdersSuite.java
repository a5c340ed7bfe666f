package dev.dwell.bench.gate;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A JUnit test to gate. */
class OrdersSuite {
    @Test
    void handlesEveryOrder() {
        IntStream.range(0, 20_000).forEach(Orders::handle);
        org.junit.jupiter.api.Assertions.assertNotNull(Orders.sink);
    }
}
