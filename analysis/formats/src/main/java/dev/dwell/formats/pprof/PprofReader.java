package dev.dwell.formats.pprof;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ForeignFrames;
import dev.dwell.formats.Interchange;
import dev.dwell.formats.ReadOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a pprof profile. Each of its sample types becomes a profile under its own name. */
public final class PprofReader {
    private static final int MAX_TYPES = 64;

    private record SampleType(String name, String unit) {}

    private final Pprof.Profile message;
    private final ReadOptions options;
    private final Stacks.Builder stacks = new Stacks.Builder();
    private final List<String> strings = new ArrayList<>();
    private final List<SampleType> types = new ArrayList<>();
    private final List<ProfileBuilder> profiles = new ArrayList<>();
    /** By location id, its frames with the innermost inlined one first: each as a leaf, then each as a caller. */
    private final Map<Long, int[][]> locations = new HashMap<>();

    private long frames;

    private PprofReader(Pprof.Profile message, ReadOptions options) {
        this.message = message;
        this.options = options;
    }

    public static Recording read(Bytes bytes, ReadOptions options) throws IOException {
        options.requireNoRange("pprof");
        try {
            CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes.all(Interchange.MAX_BYTES, "pprof"))
                    .newCodedInput();
            in.enableAliasing(true);
            return new PprofReader(Pprof.Profile.parseFrom(in), options).read();
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException("it is damaged pprof: a message in it is cut or malformed", e);
        }
    }

    private Recording read() throws IOException {
        message.getStringTableList().forEach(text -> strings.add(text.toStringUtf8()));
        PprofComments comments = new PprofComments(
                message.getCommentList().stream().map(this::string).toList());
        message.getSampleTypeList()
                .forEach(type -> types.add(new SampleType(string(type.getType()), string(type.getUnit()))));
        if (types.isEmpty() || types.size() > MAX_TYPES) {
            throw damaged("it has " + types.size() + " sample types, where 1 to " + MAX_TYPES + " are allowed");
        }
        types.forEach(type -> profiles.add(new ProfileBuilder(
                Interchange.signal(type.name, type.unit, comments.event()), stacks, options.timed())));
        readLocations();
        long start = Math.max(0, message.getTimeNanos());
        int counts = types.indexOf(new SampleType("samples", Units.COUNT));
        for (ByteString sample : message.getSampleList()) {
            add(Pprof.Sample.parseFrom(sample), counts, start);
        }
        List<ProfileBuilder> kept =
                comments.writtenByDwell() ? profiles.subList(profiles.size() - 1, profiles.size()) : profiles;
        String preferred = string(message.getDefaultSampleType());
        List<Profile> built = new ArrayList<>();
        for (ProfileBuilder builder : kept) {
            Profile profile = builder.build().with(comments.provenance());
            built.add(profile);
            long period = Interchange.weight(
                    Math.max(0, message.getPeriod()),
                    string(message.getPeriodType().getUnit()));
            Signal timer = Interchange.signal(
                    string(message.getPeriodType().getType()),
                    string(message.getPeriodType().getUnit()),
                    comments.event());
            // Counts of samples that were taken on a timer weigh its period.
            if (types.size() == 1
                    && counts == 0
                    && period > 0
                    && timer.unit().equals(Units.NANOSECONDS)
                    && !timer.type().equals("samples")) {
                built.add(profile.times((double) period).with(timer));
            }
            if (profile.signal().type().equals("inuse_space")) {
                built.add(profile.with(new Signal(Signal.HEAP, profile.signal().unit(), "inuse_space")));
            }
        }
        return Recording.of(
                built,
                preferred.isEmpty() ? types.get(types.size() - 1).name : preferred,
                Map.of("format", "pprof"),
                comments.period(start, Math.max(0, message.getDurationNanos())));
    }

    private void readLocations() {
        Map<Long, String> mappings = new HashMap<>();
        message.getMappingList().forEach(mapping -> mappings.put(mapping.getId(), string(mapping.getFilename())));
        Map<Long, String> functions = new HashMap<>();
        for (Pprof.Function function : message.getFunctionList()) {
            functions.put(
                    function.getId(), string(function.getName() == 0 ? function.getSystemName() : function.getName()));
        }
        message.getLocationList().forEach(location -> {
            int kind = PprofWriter.MAPPINGS.indexOf(mappings.getOrDefault(location.getMappingId(), ""));
            List<Frame> inlined = new ArrayList<>();
            location.getLineList().forEach(line -> {
                String name = functions.getOrDefault(line.getFunctionId(), "");
                int number = (int) line.getLine();
                if (!name.isEmpty()) {
                    inlined.add(
                            kind < 0
                                    ? ForeignFrames.parse(name, number)
                                    : new Frame(name, number, Frame.Kind.values()[kind]));
                }
            });
            if (inlined.isEmpty()) {
                inlined.add(new Frame("0x" + Long.toHexString(location.getAddress()), 0, Frame.Kind.NATIVE));
            }
            locations.put(location.getId(), new int[][] {ids(inlined, true), ids(inlined, false)});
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

    private void add(Pprof.Sample sample, int counts, long unixNanos) {
        if (sample.getValueCount() != types.size()) {
            throw damaged("a sample has " + sample.getValueCount() + " values for " + types.size() + " sample types");
        }
        int node = Stacks.ROOT;
        long depth = 0;
        for (int at = sample.getLocationIdCount() - 1; at >= 0; at--) {
            int[][] location = locations.get(sample.getLocationId(at));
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
        for (Pprof.Label label : sample.getLabelList()) {
            labels.put(
                    string(label.getKey()),
                    label.getStr() != 0 ? string(label.getStr()) : Long.toString(label.getNum()));
        }
        Context context = options.contexts() ? Interchange.context(labels) : Context.NONE;
        long count = counts < 0 ? 1 : Interchange.weight(sample.getValue(counts), Units.COUNT);
        for (int type = 0; type < types.size(); type++) {
            ProfileBuilder profile = profiles.get(type);
            if (sample.getValue(type) != 0 || (counts >= 0 && count > 0)) {
                profile.add(
                        node,
                        profile.contextId(context),
                        Interchange.weight(sample.getValue(type), types.get(type).unit),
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
