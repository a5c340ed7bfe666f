package dev.dwell.server.store;

import dev.dwell.core.profile.Profile;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.SlowFragment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A batch as a store takes it. Its time, both ends included, covers all of its samples and slow requests' ends.
 *
 * @param source the batch without its payloads, and with its times shifted
 */
public record DecodedBatch(Batch source, long startMs, long endMs, List<Samples> profiles) {
    /** One profile, whose contexts' labels include the instance's. */
    public record Samples(Tally tally, Profile profile, long[] timesMs) {}

    /** How the instance of an uploaded file begins. */
    public static final String FILE_INSTANCE = "file-";

    /** Whether an earlier copy of this batch would have the same end, which makes looking for one cheap. */
    public boolean hasFixedEnd() {
        return !source.getInstance().startsWith(FILE_INSTANCE);
    }

    /** What a slow request is found by. */
    public record SlowEntry(String id, String name, String trace, String labels, long startMs, long endMs) {}

    public BatchId id() {
        return new BatchId(source.getInstance(), source.getSequence());
    }

    public String service() {
        return source.getService();
    }

    /** In the form of {@link Fields#ofLabels}. */
    public String labels() {
        return Fields.ofLabels(source.getLabelsMap());
    }

    public long requestCount() {
        return source.getRequestCountsList().stream()
                .mapToLong(RequestCount::getCount)
                .sum();
    }

    public long slowCount() {
        return source.getRequestCountsList().stream()
                .mapToLong(RequestCount::getSlowCount)
                .sum();
    }

    /** When the earliest of its slow requests began; its own end if it has none. */
    public long slowFromMs() {
        return source.getSlowRequestsList().stream()
                .mapToLong(slow -> slow.getStartUnixNanos() / 1_000_000)
                .min()
                .orElse(endMs);
    }

    public List<SlowEntry> slowEntries() {
        List<SlowEntry> entries = new ArrayList<>();
        for (SlowFragment slow : source.getSlowRequestsList()) {
            Map<String, String> labels = new HashMap<>(source.getLabelsMap());
            labels.putAll(slow.getLabelsMap());
            entries.add(new SlowEntry(
                    source.getInstance() + ":" + Long.toUnsignedString(slow.getId()),
                    slow.getName(),
                    slow.getTraceId(),
                    Fields.ofLabels(labels) + (slow.getTail() ? SlowQuery.TAIL_MARK : ""),
                    slow.getStartUnixNanos() / 1_000_000,
                    (slow.getStartUnixNanos() + slow.getDurationNanos()) / 1_000_000));
        }
        return entries;
    }
}
