package dev.dwell.server.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.SlowFragment;
import dev.dwell.server.store.DecodedBatch;
import dev.dwell.server.store.Series;
import dev.dwell.server.store.Tally;
import dev.dwell.server.store.UnavailableException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decodes a batch for a store: reads its payloads, gives its samples the instance's labels, and settles their times. */
final class Enricher {
    private static final Logger LOG = LoggerFactory.getLogger(Enricher.class);

    /** The label that names a batch's instance, so that it filters like any other. */
    private static final String INSTANCE_LABEL = "instance";

    /** The most pairs of a service and a profile type that one node takes within a day. */
    private static final int MAX_SERIES = 20_000;

    private static final int MAX_TYPES_IN_A_BATCH = 64;

    /** A sampler's clock is not the batch's. A sample further outside than this is moved in. */
    static final long SLACK_MS = 600_000;

    private static final long MILLI = 1_000_000;

    private final Cache<List<String>, Boolean> series = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofDays(1))
            .executor(Runnable::run)
            .build();

    DecodedBatch decode(Batch batch) {
        Recording recording = read(batch);
        admit(batch.getService(), recording.types());
        Batch source = shifted(batch);
        long startMs = source.getStartUnixNanos() / MILLI;
        long endMs = source.getEndUnixNanos() / MILLI;
        var span = new LongSummaryStatistics();
        LongStream.of(startMs, endMs).forEach(span);
        List<DecodedBatch.Samples> profiles = new ArrayList<>();
        for (Profile profile : recording.profiles()) {
            long[] timesMs = new long[profile.size()];
            for (int row = 0; row < timesMs.length; row++) {
                long timeMs = profile.time(row) == 0 ? startMs : (profile.time(row) + batch.getShiftNanos()) / MILLI;
                timesMs[row] = Math.max(startMs - SLACK_MS, Math.min(endMs + SLACK_MS, timeMs));
                span.accept(timesMs[row]);
            }
            Tally tally = new Tally(
                    batch.getService(),
                    new Series(profile.signal(), profile.scale()),
                    source.getLabelsMap(),
                    profile.totalWeight(),
                    profile.provenance(),
                    recording.app());
            profiles.add(new DecodedBatch.Samples(tally, labelled(profile, source.getLabelsMap()), timesMs));
        }
        for (SlowFragment slow : source.getSlowRequestsList()) {
            span.accept(Math.min(
                    endMs + SLACK_MS, Math.max(endMs, (slow.getStartUnixNanos() + slow.getDurationNanos()) / MILLI)));
        }
        return new DecodedBatch(source, span.getMin(), span.getMax(), profiles);
    }

    /**
     * Whatever is wrong with a batch must end as a refusal of that batch, or a worker would retry it for ever. Running out
     * of memory passes through, since other work may have caused it.
     */
    static Recording read(Batch batch) {
        try {
            return BatchDecoder.decode(batch, ReadOptions.SAMPLES);
        } catch (UncheckedIOException e) {
            throw new UnavailableException("cannot unpack the batch: " + e.getMessage(), e);
        } catch (BadInputException e) {
            throw e;
        } catch (RuntimeException e) {
            LOG.error("A batch of {} could not be decoded", batch.getService(), e);
            throw new BadInputException("the batch cannot be decoded: " + e, e);
        }
    }

    private void admit(String service, List<String> types) {
        if (types.size() > MAX_TYPES_IN_A_BATCH
                || types.stream().anyMatch(type -> type.length() > Protocol.MAX_NAME_LENGTH)) {
            throw new BadInputException(
                    "the batch has more than " + MAX_TYPES_IN_A_BATCH + " profile types, or one with too long a name");
        }
        for (String type : types.isEmpty() ? List.of("") : types) {
            List<String> key = List.of(service, type);
            if (series.getIfPresent(key) == null && series.estimatedSize() >= MAX_SERIES) {
                throw new BadInputException("the server already has " + Units.count(MAX_SERIES)
                        + " series of a service and a type; is something unique to each JVM in the service's name?");
            }
            series.put(key, true);
        }
    }

    private static Batch shifted(Batch batch) {
        long shift = batch.getShiftNanos();
        Batch.Builder source = batch.toBuilder()
                .clearPayloads()
                .clearShiftNanos()
                .putLabels(INSTANCE_LABEL, batch.getInstance())
                .setStartUnixNanos(batch.getStartUnixNanos() + shift)
                .setEndUnixNanos(batch.getEndUnixNanos() + shift);
        for (int index = 0; shift != 0 && index < batch.getSlowRequestsCount(); index++) {
            SlowFragment slow = batch.getSlowRequests(index);
            source.setSlowRequests(index, slow.toBuilder().setStartUnixNanos(slow.getStartUnixNanos() + shift));
        }
        return source.build();
    }

    /** A request's own label wins over the instance's. */
    private static Profile labelled(Profile profile, Map<String, String> instanceLabels) {
        Map<Map<String, String>, Map<String, String>> merged = new HashMap<>();
        return profile.mapContexts(context -> context.withRequest(
                context.request(), context.trace(), merged.computeIfAbsent(context.labels(), own -> {
                    Map<String, String> all = new HashMap<>(instanceLabels);
                    all.putAll(own);
                    return all;
                })));
    }
}
