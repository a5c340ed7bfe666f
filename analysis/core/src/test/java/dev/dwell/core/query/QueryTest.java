package dev.dwell.core.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Stacked;
import dev.dwell.core.Units;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
    private static final Clock NOON = Clock.fixed(Instant.parse("2026-01-31T12:00:00Z"), ZoneOffset.UTC);

    @ParameterizedTest
    @CsvSource({
        "now,1769860800",
        "now-1h,1769857200",
        "2026-01-31T13:00:00+01:00,1769860800",
        "1769860801000,1769860801",
        "+30s,130"
    })
    void readsEachFormOfTime(String text, long seconds) {
        assertThat(TimeBound.parse(text, NOON).resolve(100_000_000_000L)).isEqualTo(seconds * 1_000_000_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            from# yesterday# not a time
            from# 99999999999999999999# not a time
            focus# (# not a regular expression
            focus# ((a{900}){900}){900}# repetitions
            label# plain# KEY=VALUE
            limit# -1# whole number
            """)
    void refusesABadOptionWithItsCause(String option, String value, String cause) {
        assertThatThrownBy(() -> Stacked.query(option, value))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void readsAndWritesUnits() {
        assertThat(Units.parseDuration("1.5s")).isEqualTo(1_500_000_000L);
        assertThat(Units.parseSize("64MB")).isEqualTo(67_108_864);
        assertThat(Units.parseShare("30%")).isEqualTo(Units.parseShare("0.3")).isEqualTo(0.3);
        assertThat(List.of(Units.duration(18_370_000_000.0), Units.size(1536), Units.count(-1234567)))
                .containsExactly("18.4 s", "1.50 KB", "-1,234,567");
        assertThatThrownBy(() -> Units.parseDuration("500")).hasMessageContaining("500ms");
        assertThatThrownBy(() -> Units.parseShare("5")).hasMessageContaining("5%");
    }
}
