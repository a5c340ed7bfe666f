package dev.dwell.core.recording;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.Note;
import dev.dwell.core.Stacked;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.Query;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordingTest {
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
