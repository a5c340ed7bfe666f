package dev.dwell.agent.health;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HealthTest {
    @Test
    void eachKindOfFailureOfAPartIsSaidOnce() {
        List<String> lines = new ArrayList<>();
        Health health = new Health(new Log(lines::add));

        health.failed("snapshots", new OutOfMemoryError("first"));
        health.failed("snapshots", new OutOfMemoryError("second"));
        health.failed("snapshots", new NoClassDefFoundError("third"));
        health.failed("snapshots", new NoClassDefFoundError("fourth"));

        assertThat(lines)
                .satisfiesExactly(
                        line -> assertThat(line).endsWith("OutOfMemoryError: first"),
                        line -> assertThat(line).endsWith("NoClassDefFoundError: third"));
    }
}
