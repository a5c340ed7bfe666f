package dev.dwell.formats.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs within the small heap that this module's tests are given. */
class MutationTest {
    @TestFactory
    Stream<DynamicTest> damagedInputEndsInAResultOrAClearError() throws IOException {
        return ParserFuzzer.seeds().entrySet().stream()
                .map(seed -> DynamicTest.dynamicTest(seed.getKey(), () -> {
                    var random = new Random(1);
                    assertThat(ParserFuzzer.accepts(seed.getValue())).isTrue();
                    long refused = Stream.generate(() -> mutate(seed.getValue(), random))
                            .limit(1500)
                            .filter(data -> !ParserFuzzer.accepts(data))
                            .count();
                    assertThat(refused).isPositive();
                }));
    }

    private static byte[] mutate(byte[] seed, Random random) {
        byte[] data = Arrays.copyOf(seed, random.nextInt(10) == 0 ? 1 + random.nextInt(seed.length) : seed.length);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int at = random.nextInt(data.length);
            int end = Math.min(data.length, at + (random.nextInt(4) == 0 ? 1 + random.nextInt(9) : 1));
            Arrays.fill(data, at, end, (byte)
                    (random.nextBoolean()
                            ? random.nextInt(256)
                            : List.of(0, 1, 0x7f, 0xff, data[at] + 1).get(random.nextInt(5))));
        }
        return data;
    }
}
