package dev.dwell.agent.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MethodIdsTest {
    private final AtomicInteger counter = new AtomicInteger();
    private final AtomicLong classes = new AtomicLong();
    private final MethodIds ids = new MethodIds(32 << 20, counter::getAndSet, classes::get);
    private long bytes;

    /** As async-profiler and the JVM do it. */
    private void load(int count, int methods) {
        for (int i = 0; i < count; i++) {
            classes.incrementAndGet();
            if (counter.get() <= 65_536_000) {
                counter.addAndGet(methods);
                bytes += 112 + 8 * methods;
            }
        }
    }

    @Test
    void aLargeApplicationHasAllItsMethodsNamed() {
        for (int second = 0; second < 12; second++) {
            ids.renewAllowance();
            load(10_000, 12);
        }
        ids.renewAllowance();

        assertThat(ids.ranOut()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 20, 1000})
    void classesThatKeepComingGetTheBudgetAndNoMore(int methods) {
        for (int second = 0; second < 1000; second++) {
            ids.renewAllowance();
            load(1000, methods);
        }

        assertThat(bytes / (double) (1 << 20)).isBetween(28.0, 32.1);
        assertThat(ids.ranOut()).isTrue();
    }

    @Test
    void theBudgetHoldsWithoutRenewal() {
        ids.renewAllowance();
        load(1_000_000, 2);

        assertThat(bytes).isLessThanOrEqualTo(32 << 20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"linux-x64", "linux-arm64"})
    void eachLinuxLibraryHasTheCounter(String platform) throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/" + platform + "/libasyncProfiler.so")) {
            byte[] library = in.readAllBytes();

            assertThat(ElfSymbols.offsetOf(MethodIds.COUNTER, library)).isPresent();
            assertThat(ElfSymbols.offsetOf("_ZL17_jmethod_id", library)).isEmpty();
        }
    }
}
