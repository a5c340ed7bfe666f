package dev.dwell.formats.jfr;

import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.TimeRange;
import dev.dwell.formats.ReadOptions;
import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrEvents;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrRows;
import dev.dwell.jfr.JfrType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns one chunk's events into profiles. */
final class ChunkProfiles {
    record Result(List<Profile> profiles, GcEvents collections, ChunkMemory memory, Map<String, String> facts) {}

    private final JfrChunk chunk;
    private final ChunkSurvey survey;
    private final ChunkSamplers samplers;
    private final ReadOptions options;
    private final JfrHints hints;
    private final TimeRange range;
    private final ChunkStacks stacks;
    private final Map<String, SampleSink> sinks = new LinkedHashMap<>();

    ChunkProfiles(
            JfrChunk chunk,
            ChunkSurvey survey,
            ChunkSamplers samplers,
            ReadOptions options,
            JfrHints hints,
            TimeRange range) {
        this.chunk = chunk;
        this.survey = survey;
        this.samplers = samplers;
        this.options = options;
        this.hints = hints;
        this.range = range;
        stacks = new ChunkStacks(chunk, options.lines(), samplers.cutDepth());
    }

    Result read(ChunkMemory memory) throws JfrException {
        readEvents();
        for (JfrType type : chunk.types()) {
            if (samplers.watched(type.name())) {
                samplers.of(type.name()).stream().limit(1).forEach(this::sinkOf);
            }
        }
        List<Profile> profiles = new ArrayList<>();
        for (SampleSink sink : sinks.values()) {
            sink.addLost(stacks.of(Frame.LOST));
        }
        for (SampleSink sink : sinks.values()) {
            profiles.add(sink.build(
                    survey.writer.title,
                    samplers.capacity(chunk.header().endNanos() - chunk.header().startNanos())));
        }
        return new Result(profiles, survey.gc, memory, survey.jvm.isEmpty() ? Map.of() : Map.of("jvm", survey.jvm));
    }

    /** The walk stops only at each type's first event. */
    private void readEvents() throws JfrException {
        for (JfrEvents events = chunk.events(); events.next(); ) {
            List<EventSamples> readers = readers(events.type());
            if (readers.isEmpty()) {
                events.passOver(events.typeNumber());
                continue;
            }
            int[] fields = readers.get(0).fields();
            for (EventSamples reader : readers) {
                int[] more = reader.fields();
                Arrays.setAll(fields, column -> Math.max(fields[column], more[column]));
            }
            events.collect(new JfrRows(events.type(), fields, (values, repeats, rows) -> {
                for (EventSamples reader : readers) {
                    reader.addAll(values, repeats, rows);
                }
            }));
        }
    }

    /** A signal that is not wanted still gets its empty profile, which shows that the recording has it. */
    private List<EventSamples> readers(JfrType type) {
        List<EventSamples> readers = new ArrayList<>();
        for (Sampler sampler : samplers.of(type.name())) {
            SampleSink sink = sinkOf(sampler);
            if (options.wanted().test(sampler.signal)) {
                // Whether a wait is for work depends on its request.
                boolean kept = options.contexts() || sampler.signal.type().equals(Signal.LOCK);
                boolean byThread = sampler.weight == Sampler.Weight.SINCE_LAST
                        || !samplers.unitsByThread(sampler).isEmpty();
                ChunkContexts contexts =
                        new ChunkContexts(chunk, type, sampler, sink.profile, kept ? hints : null, byThread);
                readers.add(new EventSamples(
                        chunk.header(), type, sampler, samplers, stacks, contexts, sink, range, options.timed()));
            }
        }
        return readers;
    }

    private SampleSink sinkOf(Sampler sampler) {
        SampleSink sink = sinks.get(sampler.signal.key());
        if (sink == null) {
            sink = new SampleSink(sampler.signal, new ProfileBuilder(sampler.signal, stacks.tree, options.timed()));
            sinks.put(sampler.signal.key(), sink);
        }
        sink.notes.addAll(sampler.notes);
        sink.scale = sampler.scale;
        return sink;
    }
}
