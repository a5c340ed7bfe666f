package dev.dwell.formats.pprof;

import com.google.protobuf.CodedOutputStream;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.formats.Interchange;
import java.io.ByteArrayOutputStream;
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
    private interface Fields {
        void write(CodedOutputStream out) throws IOException;
    }

    private final CodedOutputStream out;
    private final Map<String, Integer> strings = new LinkedHashMap<>(Map.of("", 0));

    private PprofWriter(CodedOutputStream out) {
        this.out = out;
    }

    public static void write(Profile profile, OutputStream stream) throws IOException {
        GZIPOutputStream gzip = new GZIPOutputStream(stream, 1 << 16);
        CodedOutputStream out = CodedOutputStream.newInstance(gzip, 1 << 16);
        // Copying drops the frames that filters left unused, whose names are no part of this profile.
        new PprofWriter(out).write(profile.mapFrames(frame -> frame));
        out.flush();
        gzip.finish();
    }

    private void write(Profile profile) throws IOException {
        Signal signal = profile.signal();
        boolean counts = !signal.type().equals("samples");
        if (counts) {
            out.writeByteArray(PprofFields.SAMPLE_TYPE, numbers(1, string("samples"), 2, string(Units.COUNT)));
        }
        out.writeByteArray(PprofFields.SAMPLE_TYPE, numbers(1, string(signal.type()), 2, string(signal.unit())));
        long[] weights = Interchange.wholeWeights(profile);
        for (int row = 0; row < weights.length; row++) {
            out.writeByteArray(
                    PprofFields.SAMPLE,
                    sample(
                            profile,
                            row,
                            counts ? new long[] {profile.count(row), weights[row]} : new long[] {weights[row]}));
        }
        for (int kind = 0; kind < PprofFields.MAPPINGS.size(); kind++) {
            out.writeByteArray(
                    PprofFields.MAPPING, numbers(1, kind + 1, 5, string(PprofFields.MAPPINGS.get(kind)), 7, 1));
        }
        writeFrames(profile.stacks().frames());
        out.writeInt64(PprofFields.TIME_NANOS, profile.provenance().startNanos());
        out.writeInt64(PprofFields.DURATION_NANOS, profile.provenance().durationNanos());
        out.writeInt64(PprofFields.DEFAULT_SAMPLE_TYPE, string(signal.type()));
        for (String comment : PprofComments.of(profile)) {
            out.writeInt64(PprofFields.COMMENT, string(comment));
        }
        for (String text : strings.keySet()) {
            out.writeString(PprofFields.STRING_TABLE, text);
        }
    }

    private byte[] sample(Profile profile, int row, long[] values) throws IOException {
        Stacks stacks = profile.stacks();
        return message(sample -> {
            sample.writeByteArray(1, message(path -> {
                for (int node = profile.stack(row); node != Stacks.ROOT; node = stacks.parent(node)) {
                    path.writeInt64NoTag(stacks.frameId(node) + 1L);
                }
            }));
            for (long value : values) {
                sample.writeInt64(2, value);
            }
            for (Map.Entry<String, String> label :
                    Interchange.labels(profile.context(row)).entrySet()) {
                sample.writeByteArray(3, numbers(1, string(label.getKey()), 2, string(label.getValue())));
            }
        });
    }

    /** A frame's location has its id plus one; a function has the index of its name, which is never 0. */
    private void writeFrames(List<Frame> frames) throws IOException {
        Set<Integer> functions = new HashSet<>();
        for (int id = 0; id < frames.size(); id++) {
            Frame frame = frames.get(id);
            int name = string(frame.name().isEmpty() ? Frame.UNKNOWN.name() : frame.name());
            if (functions.add(name)) {
                out.writeByteArray(PprofFields.FUNCTION, numbers(1, name, 2, name));
            }
            byte[] head = numbers(1, id + 1, 2, frame.kind().ordinal() + 1);
            out.writeByteArray(PprofFields.LOCATION, message(location -> {
                location.writeRawBytes(head);
                location.writeByteArray(4, numbers(1, name, 2, frame.line()));
            }));
        }
    }

    /** A message of numbers, given as field, value, field, value... */
    private static byte[] numbers(int... pairs) throws IOException {
        return message(fields -> {
            for (int i = 0; i < pairs.length; i += 2) {
                fields.writeInt64(pairs[i], pairs[i + 1]);
            }
        });
    }

    private static byte[] message(Fields fields) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream coded = CodedOutputStream.newInstance(bytes, 128);
        fields.write(coded);
        coded.flush();
        return bytes.toByteArray();
    }

    private int string(String text) {
        return strings.computeIfAbsent(text, added -> strings.size());
    }
}
