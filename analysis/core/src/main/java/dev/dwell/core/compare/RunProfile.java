package dev.dwell.core.compare;

import dev.dwell.core.Note;
import dev.dwell.core.profile.AgentWork;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.resources.Usage;
import java.util.List;

/** What one JVM run cost, as it is compared. */
public final class RunProfile {
    private static final String ALLOCATED = "heap.allocated.app.bytes";
    private static final Note COUNTED = new Note(
            "counted-total",
            "The total is the JVM's own count of allocated bytes; the samples only divide it among frames.");

    private RunProfile() {}

    /** The query's profile without the agent's work. Allocation is scaled to the JVM's own count, where that covers the same work. */
    public static Profile of(Recording recording, Query query) {
        return of(recording, query, query.from() == null && query.to() == null);
    }

    /** @param wholeBatches the range cuts no batch, so the readings are of the same work as the samples */
    static Profile of(Recording recording, Query query, boolean wholeBatches) {
        Profile selected = recording.select(query);
        Profile profile = AgentWork.removeFrom(selected);
        List<Usage> readings = recording.usage();

        boolean counted = profile.signal().type().equals(Signal.ALLOC)
                && profile.totalWeight() > 0
                && !readings.isEmpty()
                && readings.stream().allMatch(reading -> reading.amounts().containsKey(ALLOCATED))
                && wholeBatches
                && selected.totalWeight()
                        == recording.select(Query.ALL.withType(Signal.ALLOC)).totalWeight();
        if (!counted) {
            return profile;
        }
        double bytes = readings.stream()
                .mapToDouble(reading -> reading.amounts().getOrDefault(ALLOCATED, 0.0))
                .sum();
        return profile.times(bytes / profile.totalWeight()).withNotes(List.of(COUNTED));
    }

    /** Whether the total has no sampling error. */
    static boolean isCounted(Profile run) {
        return run.provenance().notes().contains(COUNTED);
    }

    static Profile asCounted(Profile run) {
        return run.withNotes(List.of(COUNTED));
    }
}
