package dev.dwell.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;

class FieldsTest {
    @Property(seed = "1")
    void labelsSurviveAndAreFoundOnlyWhenPresent(
            @ForAll
                    Map<@Chars({'a', '&', '=', '%', '2', '6'}) String, @Chars({'a', '&', '=', '%', '3', 'D'}) String>
                            labels,
            @ForAll @Chars({'a', '&', '='}) String key,
            @ForAll @Chars({'a', '&', '='}) String value) {
        String text = Fields.ofLabels(labels);

        assertThat(Fields.toLabels(text)).isEqualTo(labels);
        assertThat(Fields.labelSubstrings(labels)).allMatch(text::contains);
        assertThat(text.contains(Fields.labelSubstrings(Map.of(key, value)).get(0)))
                .isEqualTo(value.equals(labels.get(key)));
    }
}
