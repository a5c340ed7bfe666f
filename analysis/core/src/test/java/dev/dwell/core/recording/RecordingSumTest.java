package dev.dwell.core.recording;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.profile.Provenance;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordingSumTest {
    @Test
    void theFactsOfSeveralFilesAreOfThemAll() {
        RecordingSum sum = new RecordingSum(false);
        for (String instance : List.of("a", "b", "b", "c", "d", "e")) {
            String service = instance.equals("a") ? "launcher" : "shop";
            Map<String, String> facts =
                    Map.of("format", ".dwell", "service", service, "instance", instance, "batches", "4");
            sum.add(Recording.of(List.of(), "", facts, Provenance.UNKNOWN));
        }

        assertThat(sum.build().facts())
                .isEqualTo(Map.of(
                        "format",
                        ".dwell",
                        "service",
                        "launcher, shop",
                        "instance",
                        "a, b, c and 2 more",
                        "batches",
                        "24"));
    }
}
