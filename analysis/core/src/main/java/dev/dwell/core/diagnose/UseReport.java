package dev.dwell.core.diagnose;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.PoolUsage;
import dev.dwell.core.resources.Resource;
import dev.dwell.core.resources.ResourceRows;
import dev.dwell.core.resources.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The USE table, and what it says.
 *
 * @param bottleneck the resource that holds the work back; null if none does
 * @param headroom the unused fraction of the fullest resource; null if no utilization is known
 */
public record UseReport(
        @Nullable String bottleneck,
        String summary,
        @Nullable Double headroom,
        List<Resource> resources,
        List<PoolUsage> pools,
        List<Finding> findings,
        List<Note> notes) {
    /** When several resources are at their limit, the earlier one tends to cause the later. */
    private static final List<String> CAUSES_FIRST = List.of(
            "file-descriptors",
            "memory",
            ResourceRows.HEAP,
            ResourceRows.CPU,
            "disk",
            "network",
            ResourceRows.THREAD_POOLS);

    /** @param usage each instance's readings, in time order */
    public static UseReport of(List<List<Usage>> usage, List<Note> sourceNotes) {
        Evidence evidence = Evidence.ofUsage(usage);
        Measures measures = evidence.measures();
        List<Resource> rows = new ResourceRows(measures).rows();
        Resource limit = rows.stream()
                .filter(Resource::limiting)
                .min(Comparator.comparingInt(row -> CAUSES_FIRST.indexOf(row.name())))
                .orElse(null);
        Resource fullest = rows.stream()
                .filter(row -> row.utilization() != null
                        && !row.name().equals(ResourceRows.THREAD_POOLS)
                        && !row.name().equals(ResourceRows.HEAP))
                .max(Comparator.comparingDouble(row -> Measures.orZero(row.utilization())))
                .orElse(null);
        Double headroom = fullest == null ? null : Math.max(0, 1 - Measures.orZero(fullest.utilization()));
        String summary = "There are no readings to judge by.";
        if (limit != null) {
            summary = "The bottleneck is " + limit.name() + ": " + describe(limit) + ".";
        } else if (fullest != null) {
            summary = "No resource is the bottleneck. The fullest is " + fullest.name() + ", with "
                    + Units.percent(Measures.orZero(headroom)) + " of headroom.";
        }
        List<Note> notes = new ArrayList<>(sourceNotes);
        if (usage.size() > 1) {
            notes.add(
                    new Note(
                            "averaged",
                            "Of " + usage.size()
                                    + " instances, the fullest gives the utilization of memory, file descriptors and the heap. The other figures are averages, and one instance may be worse."));
        }
        return new UseReport(
                limit == null ? null : limit.name(),
                summary,
                headroom,
                rows,
                PoolUsage.all(measures),
                Diagnosis.of(evidence).findings(),
                notes);
    }

    /** The words for whichever of its utilization and saturation are known. */
    static String describe(Resource row) {
        StringJoiner words = new StringJoiner("; ");
        if (row.utilization() != null) {
            words.add(
                    Units.percent(row.utilization()) + " used, " + row.details().utilization());
        }
        if (row.saturation() != null) {
            words.add(row.details().saturation());
        }
        if (List.of(ResourceRows.THREAD_POOLS, ResourceRows.HEAP).contains(row.name())
                && Measures.orZero(row.errors()) > 0) {
            words.add(row.details().errors());
        }
        return words.toString();
    }
}
