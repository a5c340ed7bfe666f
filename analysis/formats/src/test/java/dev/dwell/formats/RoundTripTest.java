package dev.dwell.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dwell.core.Note;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RoundTripTest {
    private static Map<Context, Long> contexts(Profile profile) {
        Map<Context, Long> weights = new HashMap<>();
        IntStream.range(0, profile.size())
                .forEach(row -> weights.merge(profile.context(row), profile.weight(row), Long::sum));
        return weights;
    }

    @Property(seed = "1", tries = 100)
    void collapsedKeepsEveryStacksWeight(@ForAll long seed) {
        Profile profile = Profiles.random(seed);

        assertThat(Profiles.stacks(Profiles.read(Profiles.export(profile, Export.COLLAPSED))))
                .isEqualTo(Profiles.stacks(profile));
    }

    @Property(seed = "2", tries = 100)
    void pprofAndOtlpAlsoKeepCountsContextsKindsAndLines(@ForAll long seed) {
        Profile profile = Profiles.random(seed);

        for (Export format : List.of(Export.PPROF, Export.OTLP)) {
            Profile read = Recordings.read(
                            Profiles.export(profile, format), ReadOptions.SUMS.withDetail(true, ReadOptions.Lines.ALL))
                    .select(Query.ALL);

            assertThat(Profiles.stacks(read)).isEqualTo(Profiles.stacks(profile));
            assertThat(read.totalCount()).isEqualTo(profile.totalCount());
            assertThat(contexts(read)).isEqualTo(contexts(profile));
            assertThat(read.stacks().frames())
                    .containsExactlyInAnyOrderElementsOf(profile.stacks().frames());
            assertThat(read.signal().type() + " " + read.signal().unit()).isEqualTo("cpu nanoseconds");
        }
    }

    @Property(seed = "3", tries = 50)
    void speedscopeHoldsEveryStack(@ForAll long seed) throws IOException {
        Profile profile = Profiles.random(seed);

        var file = new ObjectMapper().readTree(Profiles.export(profile, Export.SPEEDSCOPE));

        Map<List<String>, Long> stacks = new HashMap<>();
        for (int i = 0; i < file.at("/profiles/0/samples").size(); i++) {
            List<String> names = new ArrayList<>();
            file.at("/profiles/0/samples/" + i)
                    .forEach(frame -> names.add(
                            file.at("/shared/frames/" + frame + "/name").asText()));
            stacks.put(names, file.at("/profiles/0/weights/" + i).asLong());
        }
        assertThat(stacks).isEqualTo(Profiles.stacks(profile));
    }

    @Test
    void pprofKeepsAProfilesAccountOfItself() {
        var account = new Provenance(
                List.of("JFR"), 5, 90, 70, 100, 80, 80, 8, 12, List.of(new Note("some-code", "Two words.")));

        assertThat(Profiles.read(Profiles.export(Profiles.random(1).with(account), Export.PPROF))
                        .provenance())
                .isEqualTo(account);
    }

    @Test
    void fractionsRoundWithoutDrift() {
        Profile thirds = Profiles.read("a;b 0.4\na;c 0.4\na;d 0.4\na;e 0.4\na;f 0.4\n".getBytes(UTF_8));

        assertThat(Profiles.read(Profiles.export(thirds, Export.PPROF)).totalWeight())
                .isEqualTo(2);
    }

    @Test
    void otlpFromBeforeTheRenumberingIsRefused() throws IOException {
        var data = io.opentelemetry.proto.profiles.v1development.ProfilesData.parseFrom(
                Profiles.export(Profiles.random(1), Export.OTLP))
                .toBuilder();
        // As 1.9 wrote a sample: stack 1, the value 3 in field 2, and one attribute in field 3.
        data.getResourceProfilesBuilder(0)
                .getScopeProfilesBuilder(0)
                .getProfilesBuilder(0)
                .getSamplesBuilder(0)
                .clear()
                .mergeFrom(new byte[] {8, 1, 18, 1, 3, 26, 1, 1});

        assertThatThrownBy(() -> Profiles.read(data.build().toByteArray())).hasMessageContaining("1.10 or later");
    }
}
