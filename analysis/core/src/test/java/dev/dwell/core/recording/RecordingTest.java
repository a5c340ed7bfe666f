package dev.dwell.core.recording;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.Note;
import dev.dwell.core.Stacked;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordingTest {
    @Test
    void samplesOfOneSamplersTwoEventsKeepTheirTimes() {
        List<Profile> events = new ArrayList<>();
        for (String event : List.of("monitor", "park")) {
            Stacks.Builder stacks = new Stacks.Builder();
            ProfileBuilder profile =
                    new ProfileBuilder(new Signal("lock", "nanoseconds", event, "locks", false), stacks, true);
            for (long time : List.of(1000L, 2000L)) {
                profile.add(
                        stacks.stack(List.of(Frame.java("a.B.c"))),
                        profile.contextId(Context.NONE),
                        5,
                        1,
                        time + events.size());
            }
            events.add(profile.build());
        }

        Profile lock =
                Recording.of(events, "lock", Map.of(), Provenance.UNKNOWN).find("lock", null);

        assertThat(IntStream.range(0, lock.size()).mapToLong(lock::time))
                .containsExactlyInAnyOrder(1000L, 1001L, 2000L, 2001L);
    }

    @Test
    void aProfileCarriesOnlyTheNotesThatWeakenIt() {
        Recording recording = Recording.of(
                List.of(Stacked.of("cpu", Map.of("a;b", 1L))),
                "cpu",
                Map.of(),
                Provenance.UNKNOWN.withNotes(
                        List.of(new Note("dropped-snapshots", "Some."), new Note("interval-lost", "One."))));

        assertThat(recording.select(Query.ALL).provenance().notes())
                .extracting(Note::code)
                .containsExactly("interval-lost");
    }
}
