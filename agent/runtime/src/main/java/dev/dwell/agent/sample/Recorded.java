package dev.dwell.agent.sample;

import com.google.protobuf.ByteString;
import dev.dwell.jfr.SampleTimes;
import dev.dwell.jfr.rewrite.JfrRewriter;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Payload;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** What one sampler recorded in one interval, with only the allowed events left in. */
final class Recorded {
    final Set<String> types;
    final SampleClock clock = new SampleClock();
    final Map<String, Double> weightScales = new HashMap<>();

    /** The times of each thread's samples, on the payload's clock. */
    final Map<Long, List<Long>> timesByThread = new HashMap<>();

    final Map<Long, Integer> cpuSamplesByThread = new HashMap<>();

    /** What each of a thread's CPU samples stands for, where that is not the interval. */
    Map<Long, Long> cpuSampleNanos = Map.of();

    /** The interval between allocation samples that async-profiler asked for; 0 if it took none. */
    long allocInterval;

    final Map<Long, List<Long>> allocSizesByThread = new HashMap<>();

    /** The interval that was measured, where that is another. */
    final Map<Long, Long> allocIntervalByThread = new HashMap<>();

    /** The mean of those over a run of async-profiler, for the type heap; 0 if unknown. */
    long heapInterval;

    /** When async-profiler's run began, as a ticker reading. */
    long runStart;

    /** The times of the clock marks. */
    final List<Long> marks = new ArrayList<>();

    /** Whether a sample on a virtual thread names that thread, and not its carrier. */
    final boolean seesVirtualThreads;

    /** How long async-profiler ran for it; 0 for JFR. */
    long nanos;

    /** For the type heap: when sampling began, and when the objects were written, as ticker readings. */
    long sampledFrom;

    long writtenAt;
    private long youngestAgeNanos;

    private final byte[] chunks;
    private final boolean beginsRecording;
    private final Map<String, Long> samplesByType = new HashMap<>();

    /** {@code typeByEvent} names the sample events; {@code others} are kept as well, and the events {@code added} put in. */
    Recorded(
            byte[] raw,
            Map<String, String> typeByEvent,
            Set<String> others,
            JfrRewriter.Filter filter,
            byte[] added,
            boolean first,
            boolean ofJdk)
            throws IOException {
        Set<String> allowed = new HashSet<>(typeByEvent.keySet());
        allowed.addAll(others);
        this.types = new TreeSet<>(typeByEvent.values());
        this.beginsRecording = first;
        this.seesVirtualThreads = ofJdk;
        JfrRewriter.Filter notingKept = (chunk, event) -> {
            boolean kept = filter.keeps(chunk, event);
            if (kept) {
                String type = typeByEvent.get(event.type().name());
                int field = !ofJdk && Types.ALLOC.equals(type) ? event.type().indexOf("allocationSize") : -1;
                long size = field < 0 ? 0 : event.read(event.type(), field + 1)[field];
                SampleTimes.visit(chunk, event, (name, thread, unixNanos) -> note(name, type, thread, unixNanos, size));
            }
            return kept;
        };
        // Readers know the JDK's chunks by jdk.ThreadStart. The settings in async-profiler's refer to its other types.
        this.chunks =
                JfrRewriter.keepOnly(raw, allowed, name -> !ofJdk || name.equals("jdk.ThreadStart"), notingKept, added);
    }

    private void note(String event, @Nullable String type, long thread, long unixNanos, long allocatedBytes) {
        if (event.equals(ClockMarks.EVENT)) {
            marks.add(unixNanos);
        } else if (type != null) {
            samplesByType.merge(type, 1L, Long::sum);
            if (type.equals(Types.CPU)) {
                cpuSamplesByThread.merge(thread, 1, Integer::sum);
            } else if (allocatedBytes > 0) {
                allocSizesByThread
                        .computeIfAbsent(thread, id -> new ArrayList<>())
                        .add(allocatedBytes);
            }
            timesByThread.computeIfAbsent(thread, id -> new ArrayList<>()).add(unixNanos);
        }
    }

    /** Memory that is held at one moment, which is tied to no request. */
    static Recorded level(byte[] raw, String event, Set<String> types, byte[] settings, boolean ofJdk)
            throws IOException {
        Set<String> events = ofJdk ? Set.of(event) : Set.of(event, AsyncRun.SETTING_EVENT);
        Recorded level = new Recorded(raw, Map.of(), events, JfrRewriter.Filter.ALL, settings, false, ofJdk);
        level.types.addAll(types);
        return level;
    }

    /** Only objects that were allocated before this ticker reading count. */
    void countUntil(long collection) {
        youngestAgeNanos = Math.max(0, writtenAt - collection);
    }

    static double nanosOf(List<Recorded> recordings) {
        return recordings.stream().mapToDouble(recorded -> recorded.nanos).sum();
    }

    long samples(String type) {
        return samplesByType.getOrDefault(type, 0L);
    }

    Payload.Builder toPayload() throws IOException {
        ByteString.Output packed = ByteString.newOutput(chunks.length / 3 + 1);
        try (OutputStream gzip = new FastGzip(packed)) {
            gzip.write(chunks);
        }
        return Payload.newBuilder()
                .setFormat(Protocol.JFR)
                .setData(packed.toByteString())
                .setBeginsRecording(beginsRecording)
                .addAllTypes(types)
                .setOldestAgeNanos(writtenAt - sampledFrom)
                .setYoungestAgeNanos(youngestAgeNanos)
                .putAllCpuSampleNanos(cpuSampleNanos)
                .putAllAllocIntervalBytes(allocIntervalByThread)
                .setHeapIntervalBytes(heapInterval)
                .putAllWeightScales(weightScales);
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, 8192);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
