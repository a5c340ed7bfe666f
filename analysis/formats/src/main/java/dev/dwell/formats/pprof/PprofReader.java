package dev.dwell.formats.pprof;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ForeignFrames;
import dev.dwell.formats.Interchange;
import dev.dwell.formats.ReadOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a pprof profile. Each of its sample types becomes a profile under its own name. */
public final class PprofReader {
    private static final int MAX_TYPES = 64;

    private record SampleType(String name, String unit) {}

    private final Wire message;
    private final ReadOptions options;
    private final Stacks.Builder stacks = new Stacks.Builder();
    private final List<String> strings = new ArrayList<>();
    private final List<SampleType> types = new ArrayList<>();
    private final List<ProfileBuilder> profiles = new ArrayList<>();
    /** By location id, its frames with the innermost inlined one first: each as a leaf, then each as a caller. */
    private final Map<Long, int[][]> locations = new HashMap<>();

    private long frames;

    private PprofReader(Wire message, ReadOptions options) {
        this.message = message;
        this.options = options;
    }

    public static Recording read(Bytes bytes, ReadOptions options) throws IOException {
        options.requireNoRange("pprof");
        try {
            return new PprofReader(new Wire(bytes.all(Interchange.MAX_BYTES, "pprof")), options).read();
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException("it is damaged pprof: a message in it is cut or malformed", e);
        }
    }

    private Recording read() throws IOException {
        message.each(PprofFields.STRING_TABLE, text -> strings.add(text.text()));
        PprofComments comments = new PprofComments(Arrays.stream(message.numbers(PprofFields.COMMENT))
                .mapToObj(this::string)
                .toList());
        message.each(
                PprofFields.SAMPLE_TYPE,
                type -> types.add(new SampleType(string(type.number(1)), string(type.number(2)))));
        if (types.isEmpty() || types.size() > MAX_TYPES) {
            throw damaged("it has " + types.size() + " sample types, where 1 to " + MAX_TYPES + " are allowed");
        }
        types.forEach(type -> profiles.add(new ProfileBuilder(
                Interchange.signal(type.name, type.unit, comments.event()), stacks, options.timed())));
        readLocations();
        long start = Math.max(0, message.number(PprofFields.TIME_NANOS));
        int counts = types.indexOf(new SampleType("samples", Units.COUNT));
        message.each(PprofFields.SAMPLE, sample -> add(sample, counts, start));
        List<ProfileBuilder> kept =
                comments.writtenByDwell() ? profiles.subList(profiles.size() - 1, profiles.size()) : profiles;
        String preferred = string(message.number(PprofFields.DEFAULT_SAMPLE_TYPE));
        return Recording.of(
                kept.stream()
                        .map(profile -> profile.build().with(comments.provenance()))
                        .toList(),
                preferred.isEmpty() ? types.get(types.size() - 1).name : preferred,
                Map.of("format", "pprof"),
                comments.period(start, Math.max(0, message.number(PprofFields.DURATION_NANOS))));
    }

    private void readLocations() throws IOException {
        Map<Long, String> mappings = new HashMap<>();
        message.each(PprofFields.MAPPING, mapping -> mappings.put(mapping.number(1), string(mapping.number(5))));
        Map<Long, String> functions = new HashMap<>();
        message.each(
                PprofFields.FUNCTION,
                function ->
                        functions.put(function.number(1), string(function.number(function.number(2) == 0 ? 3 : 2))));
        message.each(PprofFields.LOCATION, location -> {
            int kind = PprofFields.MAPPINGS.indexOf(mappings.getOrDefault(location.number(2), ""));
            List<Frame> inlined = new ArrayList<>();
            location.each(4, line -> {
                String name = functions.getOrDefault(line.number(1), "");
                int number = (int) line.number(2);
                if (!name.isEmpty()) {
                    inlined.add(
                            kind < 0
                                    ? ForeignFrames.parse(name, number)
                                    : new Frame(name, number, Frame.Kind.values()[kind]));
                }
            });
            if (inlined.isEmpty()) {
                inlined.add(new Frame("0x" + Long.toHexString(location.number(3)), 0, Frame.Kind.NATIVE));
            }
            locations.put(location.number(1), new int[][] {ids(inlined, true), ids(inlined, false)});
        });
    }

    private int[] ids(List<Frame> inlined, boolean leaf) {
        int[] ids = new int[inlined.size()];
        for (int i = 0; i < ids.length; i++) {
            Frame frame = inlined.get(i);
            ids[i] = stacks.frameId(
                    new Frame(frame.name(), options.lines().of(frame.line(), leaf && i == 0), frame.kind()));
        }
        return ids;
    }

    private void add(Wire sample, int counts, long unixNanos) throws IOException {
        long[] path = sample.numbers(1);
        long[] values = sample.numbers(2);
        if (values.length != types.size()) {
            throw damaged("a sample has " + values.length + " values for " + types.size() + " sample types");
        }
        int node = Stacks.ROOT;
        long depth = 0;
        for (int at = path.length - 1; at >= 0; at--) {
            int[][] location = locations.get(path[at]);
            if (location == null) {
                throw damaged("a sample names a location that is not there");
            }
            int[] ids = location[at == 0 ? 0 : 1];
            depth += ids.length;
            frames += ids.length;
            Interchange.checkFrames(depth, frames);
            for (int i = ids.length - 1; i >= 0; i--) {
                node = stacks.child(node, ids[i]);
            }
        }
        Map<String, String> labels = new HashMap<>();
        sample.each(
                3,
                label -> labels.put(
                        string(label.number(1)),
                        label.number(2) != 0 ? string(label.number(2)) : Long.toString(label.number(3))));
        Context context = options.contexts() ? Interchange.context(labels) : Context.NONE;
        long count = counts < 0 ? 1 : Interchange.weight(values[counts], Units.COUNT);
        for (int type = 0; type < values.length; type++) {
            ProfileBuilder profile = profiles.get(type);
            if (values[type] != 0 || (counts >= 0 && count > 0)) {
                profile.add(
                        node,
                        profile.contextId(context),
                        Interchange.weight(values[type], types.get(type).unit),
                        count,
                        unixNanos);
            }
        }
    }

    private String string(long index) {
        if (index < 0 || index >= strings.size()) {
            throw damaged("it names a string that is not there");
        }
        return strings.get((int) index);
    }

    private static BadInputException damaged(String cause) {
        return new BadInputException("it is damaged pprof: " + cause);
    }
}
