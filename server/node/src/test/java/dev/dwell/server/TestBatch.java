package dev.dwell.server;

import com.google.protobuf.ByteString;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.formats.Export;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.SlowFragment;
import dev.dwell.protocol.v1.SlowSnapshot;
import dev.dwell.protocol.v1.SlowTask;
import dev.dwell.protocol.v1.StackFrame;
import dev.dwell.protocol.v1.StackTree;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds a batch whose every number the test states. */
public final class TestBatch {
    public static final long MILLI = 1_000_000;
    public static final long LENGTH_MS = 10_000;

    private final Batch.Builder batch = Batch.newBuilder().setFormatVersion(1);
    private final Map<String, ProfileBuilder> profiles = new LinkedHashMap<>();
    private final StackTree.Builder stacks = StackTree.newBuilder();

    /** Ten seconds long. Its samples are all at its start. */
    public TestBatch(String service, String instance, long sequence, long startMs) {
        batch.setService(service).setInstance(instance).setSequence(sequence);
        batch.setStartUnixNanos(startMs * MILLI).setEndUnixNanos((startMs + LENGTH_MS) * MILLI);
    }

    /** @param stack frames from the root, with semicolons between them; {@code m.A.x:12} is at line 12 */
    public TestBatch cpu(String stack, long nanos) {
        return sample("cpu", stack, nanos, Context.NONE);
    }

    public TestBatch sample(String type, String stack, long weight, Context context) {
        Signal signal = new Signal(type, type.matches("alloc|heap") ? "bytes" : "nanoseconds", "test");
        profiles.computeIfAbsent(type, first -> ProfileBuilder.summing(signal, new Stacks.Builder()))
                .add(Arrays.stream(stack.split(";")).map(TestBatch::frame).toList(), context, weight, 1);
        return this;
    }

    private static Frame frame(String name) {
        if (name.startsWith("[")) {
            return Frame.synthetic(name);
        }
        Matcher line = Pattern.compile("(.*):(\\d+)").matcher(name);
        return line.matches()
                ? new Frame(line.group(1), Integer.parseInt(line.group(2)), Frame.Kind.JAVA)
                : Frame.java(name);
    }

    public TestBatch label(String key, String value) {
        batch.putLabels(key, value);
        return this;
    }

    /** Requests that each took a millisecond. */
    public TestBatch requests(String name, long count) {
        batch.addRequestCounts(RequestCount.newBuilder()
                .setName(name)
                .setCount(count)
                .setTotalNanos(count * MILLI)
                .addLatencyNanos(MILLI)
                .addLatencyCounts(count));
        return this;
    }

    /** A fragment of a request that sleeps in {@code com.shop.Stock.method}, seen every 100 ms from {@code seenFromMs} on. */
    public TestBatch slow(
            long id,
            String name,
            String trace,
            long startMs,
            long seenFromMs,
            long durationMs,
            boolean finished,
            String method) {
        int caller = stacks.getParentCount();
        stacks.addFrame(stacks.getFramesCount())
                .addParent(0)
                .addFrames(
                        StackFrame.newBuilder().setClassName("com.shop.Stock").setMethod(method));
        stacks.addFrame(stacks.getFramesCount())
                .addParent(caller + 1)
                .addFrames(
                        StackFrame.newBuilder().setClassName("java.lang.Thread").setMethod("sleep"));
        SlowFragment.Builder slow = SlowFragment.newBuilder()
                .setId(id)
                .setName(name)
                .setTraceId(trace)
                .setStartUnixNanos(startMs * MILLI)
                .setDurationNanos(durationMs * MILLI)
                .setFinished(finished)
                .setThresholdNanos(500 * MILLI)
                .addTasks(SlowTask.newBuilder().setId(1).setThreadName("http-1").setStartOffset(0));
        for (long at = seenFromMs + 50; at < durationMs; at += 100) {
            slow.addSnapshots(SlowSnapshot.newBuilder()
                    .setTask(1)
                    .setOffset(at * MILLI)
                    .setIntervalNanos(100 * MILLI)
                    .setState("TIMED_WAITING")
                    .setStack(caller + 2));
        }
        batch.addSlowRequests(slow);
        return this;
    }

    public TestBatch with(Consumer<Batch.Builder> change) {
        change.accept(batch);
        return this;
    }

    /** The samples of one type as a file. */
    public byte[] file(String type, Export format) {
        Provenance period =
                Provenance.UNKNOWN.withPeriod(batch.getStartUnixNanos(), batch.getEndUnixNanos(), LENGTH_MS * MILLI);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            format.write(profiles.get(type).build().with(period), out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    public Batch build() {
        Batch.Builder whole = batch.clone().setStacks(stacks);
        profiles.keySet()
                .forEach(type -> whole.addPayloads(Payload.newBuilder()
                        .setFormat("pprof")
                        .addTypes(type)
                        .setData(ByteString.copyFrom(file(type, Export.PPROF)))));
        return whole.build();
    }

    public byte[] bytes() {
        return build().toByteArray();
    }
}
