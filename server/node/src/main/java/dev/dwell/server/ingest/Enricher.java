package dev.dwell.server.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.source.AgentReport;
import dev.dwell.core.source.Interval;
import dev.dwell.core.source.Tally;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.formats.batch.SlowFragments;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.ProcessInfo;
import dev.dwell.protocol.v1.SlowFragment;
import dev.dwell.server.store.UnavailableException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decodes a batch for a store: reads its payloads, gives its samples the instance's labels, and settles their times. */
public final class Enricher {
    private static final Logger LOG = LoggerFactory.getLogger(Enricher.class);

    /** The label that names a batch's instance, so that it filters like any other. */
    private static final String INSTANCE_LABEL = "instance";

    /** The most pairs of a service and a profile type that one node takes within a day. */
    private static final int MAX_SERIES = 20_000;

    private static final int MAX_TYPES_IN_A_BATCH = 64;

    /** A sampler's clock is not the batch's. A sample further outside than this is moved in. */
    static final long SLACK_MS = 600_000;

    private static final String METRIC = "dwell_agent_";
    private static final long MILLI = 1_000_000;

    private final Cache<List<String>, Boolean> series = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofDays(1))
            .executor(Runnable::run)
            .build();

    public Interval decode(Batch batch) {
        Recording recording = read(batch.toBuilder().clearSlowRequests().build());
        admit(batch.getService(), recording.types());
        Batch source = shifted(batch);
        long startMs = source.getStartUnixNanos() / MILLI;
        long endMs = source.getEndUnixNanos() / MILLI;
        var span = new LongSummaryStatistics();
        LongStream.of(startMs, endMs).forEach(span);
        List<Profile> samples = new ArrayList<>();
        for (Profile profile : recording.profiles()) {
            samples.add(labelled(profile, source.getLabelsMap()).mapTimes(nanos -> {
                long timeMs = profile.signal().isLevel()
                        ? BatchDecoder.momentOfLevels(source.getEndUnixNanos()) / MILLI
                        : nanos == 0 ? startMs : (nanos + batch.getShiftNanos()) / MILLI;
                long kept = Math.max(startMs - SLACK_MS, Math.min(endMs + SLACK_MS, timeMs));
                span.accept(kept);
                return kept * MILLI;
            }));
        }
        for (SlowFragment slow : source.getSlowRequestsList()) {
            span.accept(Math.min(
                    endMs + SLACK_MS, Math.max(endMs, (slow.getStartUnixNanos() + slow.getDurationNanos()) / MILLI)));
        }
        return guarded(
                batch,
                () -> interval(
                        source,
                        recording,
                        span.getMin(),
                        span.getMax(),
                        samples,
                        samples.stream().map(Tally::of).toList()));
    }

    /**
     * @param source with its times shifted, its instance among its labels, and no payloads
     * @param recording gives what does not depend on those
     */
    static Interval interval(
            Batch source, Recording recording, long startMs, long endMs, List<Profile> samples, List<Tally> tallies) {
        return new Interval(
                new Interval.Id(source.getInstance(), source.getSequence()),
                source.getService(),
                source.getLabelsMap(),
                source.getStartUnixNanos(),
                source.getEndUnixNanos(),
                startMs,
                endMs,
                1,
                samples,
                tallies,
                recording.recorded(),
                recording.period().notes(),
                recording.requests(),
                recording.usage().stream()
                        .map(used -> new Usage(
                                source.getEndUnixNanos(),
                                used.durationNanos(),
                                used.amounts(),
                                used.levels(),
                                used.unavailable(),
                                used.loopBlocks()))
                        .toList(),
                source.hasAgent() ? agent(source.getAgent(), recording.hooks()) : null,
                recording.app(),
                SlowRequest.merge(SlowFragments.decode(source), recording.app()).stream()
                        .map(fragment -> new Explanation(fragment, AppFrames.DEFAULT).summary())
                        .toList(),
                stacks(source));
    }

    private static byte[] stacks(Batch source) {
        if (source.getSlowRequestsCount() + source.getResources().getLoopBlocksCount() == 0) {
            return new byte[0];
        }
        return source.toBuilder()
                .clearRequestCounts()
                .clearUnsampledWaits()
                .setResources(source.getResources().toBuilder()
                        .clearAmounts()
                        .clearLevels()
                        .clearUnavailable())
                .setAgent(AgentStatus.newBuilder()
                        .addAllAppPackages(source.getAgent().getAppPackagesList()))
                .build()
                .toByteArray();
    }

    private static AgentReport agent(AgentStatus status, HookReport hooks) {
        Map<String, Double> metrics = new TreeMap<>();
        status.getGaugesMap().forEach((name, value) -> metrics.put(METRIC + name, value));
        status.getLatenciesMap().forEach((name, latency) -> {
            metrics.put(METRIC + name + "_count", (double) latency.getCount());
            metrics.put(METRIC + name + "_sum", latency.getSumNanos() / 1e9);
            metrics.put(METRIC + name + "_max", latency.getMaxNanos() / 1e9);
        });
        metrics.put(
                METRIC + "dropped_total",
                status.getDroppedMap().values().stream()
                        .mapToDouble(Long::doubleValue)
                        .sum());
        metrics.put(METRIC + "export_bytes_total", (double) status.getExportBytes());
        ProcessInfo process = status.getProcess();
        return new AgentReport(
                process.getHost(),
                process.getPod(),
                process.getContainer(),
                process.getPid(),
                process.getStartUnixMillis(),
                status.getVersion(),
                status.getJavaVersion(),
                status.getCpuEngine(),
                status.getCpuIntervalNanos(),
                status.getDroppedMap(),
                metrics,
                status.getNotesList().stream()
                        .map(note -> new Note(note.getCode(), note.getMessage()))
                        .toList(),
                hooks);
    }

    static Recording read(Batch batch) {
        return guarded(batch, () -> BatchDecoder.decode(batch, ReadOptions.SAMPLES));
    }

    /**
     * Whatever is wrong with a batch must end as a refusal of that batch, or a worker would retry it for ever. Running out
     * of memory passes through, since other work may have caused it.
     */
    private static <T> T guarded(Batch batch, Supplier<T> decoding) {
        try {
            return decoding.get();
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
