package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.TimeBound;
import dev.dwell.core.query.TimeRange;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.recording.RecordingSum;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ReadOptions;
import dev.dwell.protocol.v1.Batch;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Reads a {@code .dwell} file into one recording, with the instance's labels on every sample. */
public final class DwellReader {
    private DwellReader() {}

    public static Recording read(Bytes bytes, ReadOptions options) throws IOException {
        DwellBatches batches = new DwellBatches(bytes);
        Batch batch = batches.next();
        if (batch == null) {
            throw new BadInputException(
                    "it holds no whole batch; the JVM may have stopped before its first interval ended");
        }
        long start = batch.getStartUnixNanos();
        TimeRange range = options.range(start);
        ReadOptions each = options.withProgress(done -> {})
                .withMaxBytes(Math.min(options.maxBytes(), 1 << 30))
                .withRange(
                        options.from() == null ? null : new TimeBound(range.from(), false),
                        options.to() == null ? null : new TimeBound(range.to(), false));
        RecordingSum sum = new RecordingSum(options.timed());
        Set<String> seen = new HashSet<>();
        long end = start;
        for (; batch != null; batch = batches.next()) {
            if (options.labels().containsKey("instance")) {
                batch = batch.toBuilder()
                        .putLabels("instance", batch.getInstance())
                        .build();
            }
            end = Math.max(end, batch.getEndUnixNanos());
            if (!seen.isEmpty()
                    && !options.labels()
                            .getOrDefault("instance", batch.getInstance())
                            .equals(batch.getInstance())) {
                continue;
            }
            boolean inRange = batch.getEndUnixNanos() >= range.from() && batch.getStartUnixNanos() < range.to();
            if (seen.add(batch.getInstance() + ":" + batch.getSequence()) && (inRange || seen.size() == 1)) {
                Recording one = labelled(BatchDecoder.decode(batch, each), batch.getLabelsMap());
                boolean wanted = batch.getLabelsMap()
                        .entrySet()
                        .containsAll(options.labels().entrySet());
                sum.add(wanted && inRange ? one : one.withoutCountsOrReadings());
            } else if (batch.getSlowRequestsCount() > 0) {
                // A request that overlaps the range is given whole.
                sum.addSlow(SlowFragments.decode(batch).stream()
                        .filter(fragment -> fragment.startNanos() < range.to())
                        .toList());
            }
            options.progress().accept(batches.fractionRead());
        }
        Recording all = sum.build();
        Map<String, String> facts = new LinkedHashMap<>(Map.of("format", ".dwell"));
        facts.putAll(all.facts());
        facts.put("batches", Integer.toString(seen.size()));
        List<SlowRequest> slow = all.slowRequests().stream()
                .filter(request ->
                        range.overlap(request.startNanos(), request.startNanos() + request.durationNanos() + 1) > 0)
                .toList();
        // A payload that the range misses says so, which is no news while other payloads are inside it.
        List<Profile> profiles = all.profiles().stream()
                .map(profile -> profile.with(profile.provenance().withoutNotes("outside-range")))
                .toList();
        Provenance period = range.clip(start, end, all.period().durationNanos())
                .withNotes(all.period().withoutNotes("outside-range").notes())
                .withNotes(batches.notes());
        return new Recording(
                profiles,
                "",
                slow,
                all.requests(),
                all.recorded(),
                all.hooks(),
                all.usageByJvm(),
                all.jvms(),
                all.app(),
                facts,
                period);
    }

    private static Recording labelled(Recording recording, Map<String, String> instance) {
        if (instance.isEmpty()) {
            return recording;
        }
        UnaryOperator<Context> label = context -> {
            Map<String, String> labels = new HashMap<>(instance);
            labels.putAll(context.labels());
            return context.withRequest(context.request(), context.trace(), labels);
        };
        return recording.withProfiles(recording.profiles().stream()
                .map(profile -> profile.mapContexts(label))
                .toList());
    }
}
