package dev.dwell.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SeenClassesTest {
    private static final int CLASSES = 20_000;

    /** Theory gives (1 - e^(-2 * 20000 / 2^20))^2 of 20,000, which is 28. */
    @Test
    void itKnowsEveryClassThatWasAddedAndTakesFewOthersForThem() {
        SeenClasses seen = new SeenClasses();
        names("com/acme/Order").forEach(name -> seen.add(null, name));

        assertThat(names("com/acme/Order")).allMatch(name -> seen.contains(null, name));
        assertThat(names("org/other/Invoice").filter(name -> seen.contains(null, name)))
                .hasSizeLessThan(60);
    }

    private static Stream<String> names(String prefix) {
        return IntStream.range(0, CLASSES).mapToObj(i -> prefix + i);
    }
}
