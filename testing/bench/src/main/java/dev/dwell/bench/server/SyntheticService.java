package dev.dwell.bench.server;

import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.source.Interval;
import dev.dwell.core.source.Tally;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.ResourceUsage;
import dev.dwell.server.ingest.Enricher;
import dev.dwell.server.store.Hashes;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * One service. Its stacks are 60 to 100 frames deep, and each new one branches off an older one in its last 15
 * frames. They are drawn by Zipf's law. One sample in twenty has a trace id.
 */
final class SyntheticService {
    static final String NAME = "shop";
    static final long BATCH_MS = 10_000;

    private static final int FRAMES = 8000;
    private static final List<Signal> SIGNALS = List.of(
            new Signal("cpu", "nanoseconds", "jdk.CPUTimeSample"),
            new Signal("alloc", "bytes", "jdk.ObjectAllocationSample"));

    private final int stackCount;
    private final int samplesEach;
    private final List<Batch> models;
    private final SplittableRandom random;
    private final List<Frame> frames;
    private final Stacks stacks;
    private final int[] leaves;
    private final Enricher enricher = new Enricher();

    /** @param models real batches, whose counts, resources and status are reused with other numbers */
    SyntheticService(int stackCount, int samplesEach, List<Batch> models) {
        this.stackCount = stackCount;
        this.samplesEach = samplesEach;
        this.models = models;
        random = new SplittableRandom(1);
        frames = IntStream.range(0, FRAMES)
                .mapToObj(frame -> Frame.java("com.example.part%d.Component%d.handle%s"
                        .formatted(frame % 40, frame / 8, Integer.toHexString(random.nextInt()))))
                .toList();
        leaves = new int[stackCount];
        stacks = grow();
    }

    private Stacks grow() {
        Stacks.Builder tree = new Stacks.Builder();
        frames.forEach(tree::frameId);
        int[][] paths = new int[stackCount][];
        for (int stack = 0; stack < stackCount; stack++) {
            int[] older = stack == 0 ? new int[0] : paths[random.nextInt(stack)];
            int kept = Math.max(0, older.length - 1 - random.nextInt(15));
            paths[stack] = Arrays.copyOf(older, Math.min(100, Math.max(60, kept + 1 + random.nextInt(15))));
            for (int depth = kept; depth < paths[stack].length; depth++) {
                paths[stack][depth] =
                        tree.child(depth == 0 ? Stacks.ROOT : paths[stack][depth - 1], random.nextInt(FRAMES));
            }
            leaves[stack] = paths[stack][paths[stack].length - 1];
        }
        return tree.build();
    }

    /** The first sample of every batch has this trace id. */
    static String traceOf(long sequence) {
        return HexFormat.of().toHexDigits(Hashes.of(1, sequence))
                + HexFormat.of().toHexDigits(Hashes.of(2, sequence));
    }

    Interval interval(int jvm, long sequence, long startMs) {
        Interval rest = enricher.decode(source(jvm, sequence, startMs));
        Provenance period = Provenance.UNKNOWN
                .withEngine("jfr-cpu-time")
                .withPeriod(rest.startNanos(), rest.endNanos(), BATCH_MS * 1_000_000);
        Stacks.Builder tree = new Stacks.Builder();
        IntUnaryOperator copy = tree.copier(stacks);
        List<ProfileBuilder> builders = SIGNALS.stream()
                .map(signal -> new ProfileBuilder(signal, tree, true))
                .toList();
        for (int sample = 0; sample < samplesEach; sample++) {
            boolean cpu = sample == 0 || random.nextInt(5) > 0;
            int stack = (int) Math.pow(stackCount, random.nextDouble()) - 1;
            String trace = sample == 0 ? traceOf(sequence) : random.nextInt(20) == 0 ? traceOf(random.nextLong()) : "";
            Context context = new Context(
                    "worker-" + random.nextInt(32),
                    "",
                    cpu ? "" : "com.example.Type" + stack % 200,
                    "GET /route/" + stack % 12,
                    trace,
                    rest.labels());
            ProfileBuilder profile = builders.get(cpu ? 0 : 1);
            long timeMs = startMs + (sample * BATCH_MS + random.nextLong(BATCH_MS)) / samplesEach;
            profile.add(
                    copy.applyAsInt(leaves[stack]),
                    profile.contextId(context),
                    cpu ? 10_000_000 : 8L * random.nextInt(1, 1 << 17),
                    1,
                    timeMs * 1_000_000);
        }
        List<Profile> samples =
                builders.stream().map(builder -> builder.build().with(period)).toList();
        return new Interval(
                rest.id(),
                NAME,
                rest.labels(),
                rest.startNanos(),
                rest.endNanos(),
                rest.startMs(),
                rest.endMs(),
                1,
                samples,
                samples.stream().map(Tally::of).toList(),
                rest.recorded(),
                rest.notes(),
                rest.requests(),
                rest.readings(),
                rest.agent(),
                rest.app(),
                rest.slow(),
                rest.stacks());
    }

    /** A part of a rollup, as that of an earlier hour. */
    static Interval earlier(Interval part, int hours) {
        long millis = hours * 3_600_000L;
        long nanos = millis * 1_000_000;
        long version = part.id().sequence() - hours;
        return new Interval(
                new Interval.Id(part.id().instance(), version),
                NAME,
                part.labels(),
                part.startNanos() - nanos,
                part.endNanos() - nanos,
                part.startMs() - millis,
                part.endMs() - millis,
                part.batches(),
                part.samples().stream()
                        .map(profile -> profile.mapTimes(time -> time - nanos)
                                .mapContexts(context -> context.withRequest(
                                        context.request(), Long.toString(version), context.labels())))
                        .toList(),
                part.tallies(),
                part.recorded(),
                part.notes(),
                part.requests(),
                part.readings().stream()
                        .map(used -> new Usage(
                                used.endNanos() - nanos,
                                used.durationNanos(),
                                used.amounts(),
                                used.levels(),
                                used.unavailable()))
                        .toList(),
                part.agent(),
                part.app(),
                part.slow(),
                part.stacks());
    }

    /** One batch in a hundred keeps its model's slow requests, since the example shop is slow on purpose. */
    private Batch source(int jvm, long sequence, long startMs) {
        Batch model = models.get(random.nextInt(models.size()));
        Batch.Builder batch = model.toBuilder()
                .clearPayloads()
                .clearSlowRequests()
                .clearStacks()
                .setService(NAME)
                .setInstance("jvm-" + jvm)
                .setSequence(sequence)
                .putLabels("host", "host-" + jvm)
                .setStartUnixNanos(startMs * 1_000_000)
                .setEndUnixNanos((startMs + BATCH_MS) * 1_000_000);
        ResourceUsage.Builder usage = model.getResources().toBuilder();
        model.getResources()
                .getAmountsMap()
                .forEach((measure, amount) -> usage.putAmounts(measure, Math.rint(amount * random.nextDouble(0.5, 2))));
        for (int index = 0; index < model.getRequestCountsCount(); index++) {
            RequestCount count = model.getRequestCounts(index);
            batch.setRequestCounts(
                    index,
                    count.toBuilder()
                            .setTotalNanos(random.nextLong(1L << 34))
                            .clearLatencyCounts()
                            .addAllLatencyCounts(count.getLatencyCountsList().stream()
                                    .map(each -> 1 + random.nextLong(2 * each + 1))
                                    .toList()));
        }
        if (random.nextInt(100) == 0) {
            batch.setStacks(model.getStacks());
            model.getSlowRequestsList()
                    .forEach(slow -> batch.addSlowRequests(slow.toBuilder()
                            .setId(random.nextLong(1L << 40))
                            .setTraceId(traceOf(random.nextLong()))
                            .setStartUnixNanos(batch.getStartUnixNanos())));
        }
        return batch.setResources(usage).build();
    }
}
