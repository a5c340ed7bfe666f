package dev.dwell.formats.jfr;

import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.TimeRange;
import dev.dwell.jfr.AllocationSamples;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrHeader;
import dev.dwell.jfr.JfrType;
import java.util.Map;

/** Adds the events of one type to one signal, from rows with the columns named here. */
final class EventSamples {
    private static final int STACK = 0;
    private static final int THREAD = 1;
    private static final int DETAIL = 2;
    private static final int AMOUNT = 3;
    private static final int TIME = 4;
    private static final int CONTEXT_ID = 5;
    private static final int SIZE = 6;
    private static final int FAILED = 7;
    private static final int BIASED = 8;
    private static final int SPAN_NAME = 9;
    private static final int TRACE_HIGH = 10;
    private static final int TRACE_LOW = 11;
    private static final int COLUMNS = 12;

    private final JfrHeader header;
    private final JfrType type;
    private final Sampler sampler;
    private final ChunkSamplers samplers;
    private final ChunkStacks stacks;
    private final ChunkContexts contexts;
    private final SampleSink sink;
    private final TimeRange range;
    private final Map<Long, Long> unitsByThread;
    private final int[] fields;

    EventSamples(
            JfrHeader header,
            JfrType type,
            Sampler sampler,
            ChunkSamplers samplers,
            ChunkStacks stacks,
            ChunkContexts contexts,
            SampleSink sink,
            TimeRange range,
            boolean timed) {
        this.header = header;
        this.type = type;
        this.sampler = sampler;
        this.samplers = samplers;
        this.stacks = stacks;
        this.contexts = contexts;
        this.sink = sink;
        this.range = range;
        unitsByThread = samplers.unitsByThread(sampler);
        boolean timeless =
                sampler.weight != Sampler.Weight.SINCE_LAST && !timed && range.isAll() && !contexts.needsTime();
        fields = new int[] {
            type.indexOf("stackTrace"),
            contexts.threadField(),
            contexts.detailField(),
            type.indexOf(sampler.weightField),
            timeless ? -1 : type.indexOf("startTime"),
            type.indexOf("contextId"),
            sampler.weight == Sampler.Weight.UPSCALED
                    ? type.indexOf("size")
                    : sampler.weight == Sampler.Weight.RANDOM_BYTES ? type.indexOf("allocationSize") : -1,
            type.indexOf("failed"),
            type.indexOf("biased"),
            contexts.spanField("spanName"),
            contexts.spanField("traceIdHi"),
            contexts.spanField("traceIdLo")
        };
    }

    /** For each column, the index of the field that this needs in it, or -1. */
    int[] fields() {
        return fields.clone();
    }

    void addAll(long[] values, long[] repeats, int rows) throws JfrException {
        for (int row = 0; row < rows; row++) {
            add(
                    values,
                    row * COLUMNS,
                    fields[AMOUNT] < 0 ? 1 : Math.max(0, values[row * COLUMNS + AMOUNT]),
                    repeats[row]);
        }
    }

    /** Too large a product stays too large, and the profile refuses it. */
    private static long times(long a, long b) {
        return (a | b) >>> 31 != 0 && (Math.multiplyHigh(a, b) != 0 || a * b < 0) ? Long.MAX_VALUE : a * b;
    }

    private void add(long[] rows, int row, long amount, long count) throws JfrException {
        long unixNanos = fields[TIME] < 0 ? header.startNanos() : header.unixNanos(rows[row + TIME]);
        int context = range.contains(unixNanos)
                ? contexts.idOf(rows[row + THREAD], rows[row + DETAIL], rows[row + CONTEXT_ID], unixNanos)
                : -1;
        if (context < 0) {
            return;
        }
        if ((rows[row + SPAN_NAME] | rows[row + TRACE_HIGH] | rows[row + TRACE_LOW]) != 0) {
            context = contexts.inSpan(context, rows[row + SPAN_NAME], rows[row + TRACE_HIGH], rows[row + TRACE_LOW]);
        }
        if (sampler.weight == Sampler.Weight.LOST) {
            sink.lose(context, times(amount, count), unixNanos, sampler.unit);
            return;
        }
        int node = rows[row + FAILED] != 0
                ? stacks.of(Frame.FAILED)
                : fields[STACK] < 0 ? Stacks.ROOT : stacks.of(rows[row + STACK]);
        sink.add(node, context, times(weight(rows, row, amount), count), count, unixNanos, rows[row + BIASED] != 0);
    }

    private long unitOf(long thread) throws JfrException {
        Long own = unitsByThread.isEmpty() ? null : unitsByThread.get(contexts.javaThreadId(thread));
        return own == null || own < 0 ? sampler.unit : own;
    }

    private long weight(long[] rows, int row, long amount) throws JfrException {
        if (sampler.weight == Sampler.Weight.TIMES) {
            return times(amount, unitOf(rows[row + THREAD]));
        }
        if (sampler.weight == Sampler.Weight.RANDOM_BYTES) {
            // Anything else is the size of a real TLAB, as on JDK 8, and needs no correction.
            return amount == Math.max(rows[row + SIZE], sampler.unit)
                    ? AllocationSamples.standsFor(rows[row + SIZE], unitOf(rows[row + THREAD]))
                    : amount;
        }
        if (sampler.weight == Sampler.Weight.SPAN) {
            return Math.max(
                    sampler.unit,
                    fields[AMOUNT] < 0 ? 0 : type.field(fields[AMOUNT]).nanos(amount, header));
        }
        if (sampler.weight == Sampler.Weight.UPSCALED) {
            return Math.max(
                    0,
                    Math.round((double) Float.intBitsToFloat((int) amount)
                            * (double) (fields[SIZE] < 0 ? 1 : rows[row + SIZE])));
        }
        long corrected = samplers.sinceLast(contexts.allocatorId(rows[row + THREAD]), rows[row + TIME], amount);
        if (corrected != amount) {
            sink.markCorrected();
        }
        return corrected;
    }
}
