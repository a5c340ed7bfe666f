package dev.dwell.server.source;

import dev.dwell.core.Note;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What removing an upload did.
 *
 * @param batches how many were deleted
 */
public record Removal(String service, String instance, long batches, List<Note> notes) {
    /** The rollups that hold the instance go first, and are made again from what is left. */
    public static Removal of(Stores stores, String service, String instance) {
        Selection all = new Selection(service, 0, Selection.END_MS, Map.of("instance", instance));
        synchronized (stores.compacting()) {
            Jvm jvm = new JvmRows(List.of(Slice.raw(stores.raw(), all))).jvms().get(List.of(service, instance));
            if (jvm == null) {
                throw new NotFoundException(
                        "the service " + service + " has no upload " + instance + " within the retention");
            }
            Selection time = all.during(Hours.floor(jvm.startMs()), jvm.endMs() + Hours.MS)
                    .withoutLabels();
            Hours hours = new Hours(stores, time);
            List<Long> versions = new ArrayList<>();
            Set<Long> kept = new HashSet<>();
            Hours.eachRollup(
                    stores.rollups(), time.during(time.fromMs(), Hours.floor(time.toMs())), (hour, owner, rollup) -> {
                        if (hours.rawIsGone(hour, hour)) {
                            kept.add(hour);
                        } else {
                            versions.add(rollup.version());
                        }
                    });
            Sql.chunks(versions.stream().mapToLong(Long::longValue).toArray())
                    .forEach(some -> stores.rollups().removeRollups(service, some));
            stores.raw().removeInstance(service, instance);
            return new Removal(
                    service,
                    instance,
                    jvm.batches(),
                    kept.isEmpty()
                            ? List.of()
                            : List.of(new Note(
                                    "raw-expired",
                                    "It stays in the rollups of " + kept.size()
                                            + " of its hours, whose raw rows are no longer all kept.")));
        }
    }
}
