package dev.dwell.formats.pprof;

import com.google.protobuf.ByteString;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.formats.Interchange;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPOutputStream;

/** Writes a profile as gzipped pprof, with a column of sample counts before its own. */
public final class PprofWriter {
    /** The names of the mappings that carry each {@link Frame.Kind}, in its order. */
    static final List<String> MAPPINGS = List.of("[java]", "[native]", "[kernel.kallsyms]", "[synthetic]");

    private final Pprof.Profile.Builder message = Pprof.Profile.newBuilder();
    private final Map<String, Integer> strings = new LinkedHashMap<>(Map.of("", 0));

    private PprofWriter() {}

    public static void write(Profile profile, OutputStream stream) throws IOException {
        GZIPOutputStream gzip = new GZIPOutputStream(stream, 1 << 16);
        // Copying drops the frames that filters left unused, whose names are no part of this profile.
        new PprofWriter().message(profile.mapFrames(frame -> frame)).writeTo(gzip);
        gzip.finish();
    }

    private Pprof.Profile message(Profile profile) {
        Signal signal = profile.signal();
        boolean counts = !signal.type().equals("samples");
        if (counts) {
            addType("samples", Units.COUNT);
        }
        addType(signal.type(), signal.unit());
        long[] weights = Interchange.wholeWeights(profile);
        for (int row = 0; row < weights.length; row++) {
            Pprof.Sample.Builder sample = sample(profile, row);
            if (counts) {
                sample.addValue(profile.count(row));
            }
            message.addSample(sample.addValue(weights[row]).build().toByteString());
        }
        for (int kind = 0; kind < MAPPINGS.size(); kind++) {
            message.addMapping(Pprof.Mapping.newBuilder()
                    .setId(kind + 1L)
                    .setFilename(string(MAPPINGS.get(kind)))
                    .setHasFunctions(true));
        }
        addFrames(profile.stacks().frames());
        message.setTimeNanos(profile.provenance().startNanos())
                .setDurationNanos(profile.provenance().durationNanos())
                .setDefaultSampleType(string(signal.type()));
        PprofComments.of(profile).forEach(comment -> message.addComment(string(comment)));
        strings.keySet().forEach(text -> message.addStringTable(ByteString.copyFromUtf8(text)));
        return message.build();
    }

    private void addType(String name, String unit) {
        message.addSampleType(Pprof.ValueType.newBuilder().setType(string(name)).setUnit(string(unit)));
    }

    private Pprof.Sample.Builder sample(Profile profile, int row) {
        Stacks stacks = profile.stacks();
        Pprof.Sample.Builder sample = Pprof.Sample.newBuilder();
        for (int node = profile.stack(row); node != Stacks.ROOT; node = stacks.parent(node)) {
            sample.addLocationId(stacks.frameId(node) + 1L);
        }
        Interchange.labels(profile.context(row))
                .forEach((key, value) -> sample.addLabel(
                        Pprof.Label.newBuilder().setKey(string(key)).setStr(string(value))));
        return sample;
    }

    /** A frame's location has its id plus one; a function has the index of its name, which is never 0. */
    private void addFrames(List<Frame> frames) {
        Set<Integer> functions = new HashSet<>();
        for (int id = 0; id < frames.size(); id++) {
            Frame frame = frames.get(id);
            int name = string(frame.name().isEmpty() ? Frame.UNKNOWN.name() : frame.name());
            if (functions.add(name)) {
                message.addFunction(Pprof.Function.newBuilder().setId(name).setName(name));
            }
            message.addLocation(Pprof.Location.newBuilder()
                    .setId(id + 1L)
                    .setMappingId(frame.kind().ordinal() + 1L)
                    .addLine(Pprof.Line.newBuilder().setFunctionId(name).setLine(frame.line())));
        }
    }

    private int string(String text) {
        return strings.computeIfAbsent(text, added -> strings.size());
    }
}
