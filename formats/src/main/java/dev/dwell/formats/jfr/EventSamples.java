package dev.dwell.formats.jfr;

import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Stacks;
import dev.dwell.formats.TimeRange;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrHeader;
import dev.dwell.jfr.JfrType;

/** Adds the events of one type to one signal. Every field's place is looked up once, here. */
final class EventSamples {
    final JfrType type;
    private final JfrHeader header;
    private final Sampler sampler;
    private final ChunkSamplers samplers;
    private final ChunkStacks stacks;
    private final ChunkContexts contexts;
    private final SampleSink sink;
    private final TimeRange range;
    private final int time;
    private final int stack;
    private final int amount;
    private final int size;
    private final int failed;
    private final int biased;

    EventSamples(
            JfrHeader header,
            JfrType type,
            Sampler sampler,
            ChunkSamplers samplers,
            ChunkStacks stacks,
            ChunkContexts contexts,
            SampleSink sink,
            TimeRange range) {
        this.header = header;
        this.type = type;
        this.sampler = sampler;
        this.samplers = samplers;
        this.stacks = stacks;
        this.contexts = contexts;
        this.sink = sink;
        this.range = range;
        time = type.indexOf("startTime");
        stack = type.indexOf("stackTrace");
        amount = type.indexOf(sampler.weightField);
        size = type.indexOf("size");
        failed = type.indexOf("failed");
        biased = type.indexOf("biased");
    }

    void add(long[] values) throws JfrException {
        long unixNanos = time < 0 ? header.startNanos() : header.unixNanos(values[time]);
        int context = range.contains(unixNanos) ? contexts.idOf(values, unixNanos) : -1;
        if (context < 0) {
            return;
        }
        long value = amount < 0 ? 1 : Math.max(0, values[amount]);
        if (sampler.weight == Sampler.Weight.LOST) {
            sink.lose(context, value, unixNanos, sampler.unit);
            return;
        }
        int node = failed >= 0 && values[failed] != 0
                ? stacks.of(Frame.FAILED)
                : stack < 0 ? Stacks.ROOT : stacks.of(values[stack]);
        sink.add(node, context, weight(values, value), unixNanos, biased >= 0 && values[biased] != 0);
    }

    private long weight(long[] values, long value) throws JfrException {
        if (sampler.weight == Sampler.Weight.TIMES) {
            return Math.multiplyHigh(value, sampler.unit) != 0 || value * sampler.unit < 0
                    ? Long.MAX_VALUE
                    : value * sampler.unit;
        }
        if (sampler.weight == Sampler.Weight.SPAN) {
            return Math.max(sampler.unit, amount < 0 ? 0 : type.field(amount).nanos(value, header));
        }
        if (sampler.weight == Sampler.Weight.UPSCALED) {
            return Math.max(
                    0, Math.round((double) Float.intBitsToFloat((int) value) * (double) (size < 0 ? 1 : values[size])));
        }
        long corrected = samplers.sinceLast(contexts.javaThreadId(values), time < 0 ? 0 : values[time], value);
        if (corrected != value) {
            sink.markCorrected();
        }
        return corrected;
    }
}
