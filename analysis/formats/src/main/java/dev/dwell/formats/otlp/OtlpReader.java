package dev.dwell.formats.otlp;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.TimeRange;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ForeignFrames;
import dev.dwell.formats.Interchange;
import dev.dwell.formats.ReadOptions;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.profiles.v1development.KeyValueAndUnit;
import io.opentelemetry.proto.profiles.v1development.Line;
import io.opentelemetry.proto.profiles.v1development.Location;
import io.opentelemetry.proto.profiles.v1development.ProfilesData;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import io.opentelemetry.proto.profiles.v1development.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a ProfilesData message, or an export request, which has the same fields. Resource attributes are not read. */
public final class OtlpReader {
    static final String FRAME_TYPE = "profile.frame.type";

    /** The raw events behind a sample that Dwell summed. */
    static final String SAMPLE_COUNT = "dwell.samples";

    private static final int MAX_TYPES = 64;

    private final ProfilesDictionary dictionary;
    private final ReadOptions options;
    private final Stacks.Builder stacks = new Stacks.Builder();
    private final Map<Integer, Integer> nodes = new HashMap<>();
    private final Map<Integer, List<Frame>> locations = new HashMap<>();
    private final Map<Signal, ProfileBuilder> profiles = new LinkedHashMap<>();
    private long frames;

    private OtlpReader(ProfilesDictionary dictionary, ReadOptions options) {
        this.dictionary = dictionary;
        this.options = options;
    }

    public static Recording read(Bytes bytes, ReadOptions options) throws IOException {
        try {
            ProfilesData data = ProfilesData.parseFrom(bytes.all(Interchange.MAX_BYTES, "OTLP"));
            return new OtlpReader(data.getDictionary(), options)
                    .read(data.getResourceProfilesList().stream()
                            .flatMap(resource -> resource.getScopeProfilesList().stream())
                            .flatMap(scope -> scope.getProfilesList().stream())
                            .toList());
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException(refusal("a message in it is malformed"), e);
        }
    }

    private Recording read(List<io.opentelemetry.proto.profiles.v1development.Profile> parts) {
        if (parts.isEmpty() || dictionary.getStringTableCount() == 0) {
            throw new BadInputException(refusal("it has no profile, or no dictionary"));
        }
        long start = Math.max(
                0,
                parts.stream().mapToLong(part -> part.getTimeUnixNano()).min().orElseThrow());
        long end = Math.max(
                start,
                parts.stream()
                        .mapToLong(part -> part.getTimeUnixNano() + part.getDurationNano())
                        .max()
                        .orElseThrow());
        TimeRange range = options.range(start);
        for (var part : parts) {
            String unit = string(part.getSampleType().getUnitStrindex());
            Signal signal = Interchange.signal(string(part.getSampleType().getTypeStrindex()), unit, "otlp");
            // async-profiler names its CPU profile after the engine that made it.
            signal = List.of("itimer", "ctimer", "perf_events").contains(signal.type())
                    ? new Signal(Signal.CPU, signal.unit(), "otlp")
                    : signal;
            Signal sampled = Interchange.signal(
                    signal.type().equals("samples")
                            ? string(part.getPeriodType().getTypeStrindex())
                            : signal.type(),
                    string(part.getPeriodType().getUnitStrindex()),
                    "otlp");
            // Counts of samples that were taken on a timer weigh its period.
            boolean periodic = signal.unit().equals(Units.COUNT)
                    && sampled.unit().equals(Units.NANOSECONDS)
                    && part.getPeriod() > 0;
            long period = periodic
                    ? Interchange.weight(
                            part.getPeriod(), string(part.getPeriodType().getUnitStrindex()))
                    : 0;
            signal = periodic ? sampled : signal;
            ProfileBuilder profile =
                    profiles.computeIfAbsent(signal, added -> new ProfileBuilder(added, stacks, options.timed()));
            if (profiles.size() > MAX_TYPES) {
                throw new BadInputException("it has more than " + MAX_TYPES + " sample types");
            }
            for (Sample sample : part.getSamplesList()) {
                add(profile, sample, unit, period, part.getTimeUnixNano(), range);
            }
        }
        List<Profile> built =
                profiles.values().stream().map(ProfileBuilder::build).toList();
        return Recording.of(
                built,
                built.get(0).signal().type(),
                Map.of("format", "OTLP"),
                range.clip(start, end, range.overlap(start, end)));
    }

    /** A sample has values, timestamps that each count one, or both side by side. With a period, values are counts. */
    private void add(
            ProfileBuilder profile, Sample sample, String unit, long period, long profileTime, TimeRange range) {
        int values = sample.getValuesCount();
        int times = sample.getTimestampsUnixNanoCount();
        if (!sample.getUnknownFields().asMap().isEmpty()
                || (values == 0 && times == 0)
                || (values > 1 && times > 0 && values != times)) {
            throw new BadInputException(refusal("its samples have other fields than expected"));
        }
        Map<String, String> labels = attributes(sample.getAttributeIndicesList());
        String summed = labels.remove(SAMPLE_COUNT);
        if (sample.getLinkIndex() != 0) {
            labels.put(
                    "trace_id",
                    HexFormat.of()
                            .formatHex(entry(dictionary.getLinkTableList(), sample.getLinkIndex())
                                    .getTraceId()
                                    .toByteArray()));
        }
        int context = profile.contextId(options.contexts() ? Interchange.context(labels) : Context.NONE);
        int node = node(sample.getStackIndex());
        boolean paired = times > 0 && (values == 0 || values == times);
        if (!paired) {
            options.requireNoRange("this OTLP profile");
        }
        long count = summed != null && summed.matches("\\d{1,18}")
                ? Long.parseLong(summed)
                : paired ? 1 : Math.max(1, times);
        for (int i = 0; i < (paired ? times : values); i++) {
            long time = times == 0 ? profileTime : sample.getTimestampsUnixNano(i);
            if (range.contains(time)) {
                long value = Interchange.weight(values == 0 ? 1 : sample.getValues(i), unit);
                profile.add(
                        node,
                        context,
                        period == 0 ? value : (long) ((double) value * (double) period),
                        period == 0 ? count : value,
                        time);
            }
        }
    }

    private int node(int stackIndex) {
        return nodes.computeIfAbsent(stackIndex, index -> {
            List<Frame> leafFirst = new ArrayList<>();
            for (int location : entry(dictionary.getStackTableList(), index).getLocationIndicesList()) {
                leafFirst.addAll(locations.computeIfAbsent(location, this::frames));
                Interchange.checkFrames(leafFirst.size(), frames + leafFirst.size());
            }
            frames += leafFirst.size();
            int node = Stacks.ROOT;
            for (int at = leafFirst.size() - 1; at >= 0; at--) {
                Frame frame = leafFirst.get(at);
                node = stacks.child(
                        node, new Frame(frame.name(), options.lines().of(frame.line(), at == 0), frame.kind()));
            }
            return node;
        });
    }

    private List<Frame> frames(int index) {
        Location location = entry(dictionary.getLocationTableList(), index);
        String kind = attributes(location.getAttributeIndicesList()).getOrDefault(FRAME_TYPE, "");
        List<Frame> inlined = new ArrayList<>();
        for (Line line : location.getLinesList()) {
            String name = string(entry(dictionary.getFunctionTableList(), line.getFunctionIndex())
                    .getNameStrindex());
            int number = (int) line.getLine();
            inlined.add(
                    switch (name.isEmpty() ? "unnamed" : kind) {
                        case "unnamed" -> Frame.UNKNOWN;
                        case "jvm", "hotspot" -> ForeignFrames.java(ForeignFrames.withoutSignature(name), number);
                        case "kernel" -> new Frame(name, number, Frame.Kind.KERNEL);
                        case "native" -> new Frame(name, number, Frame.Kind.NATIVE);
                        default -> ForeignFrames.parse(name, number);
                    });
        }
        return inlined.isEmpty()
                ? List.of(new Frame("0x" + Long.toHexString(location.getAddress()), 0, Frame.Kind.NATIVE))
                : inlined;
    }

    private Map<String, String> attributes(List<Integer> indices) {
        Map<String, String> attributes = new HashMap<>();
        for (int index : indices) {
            KeyValueAndUnit attribute = entry(dictionary.getAttributeTableList(), index);
            AnyValue value = attribute.getValue();
            String text = value.hasStringValueStrindex()
                    ? string(value.getStringValueStrindex())
                    : value.hasIntValue() ? Long.toString(value.getIntValue()) : value.getStringValue();
            if (!text.isEmpty()) {
                attributes.put(string(attribute.getKeyStrindex()), text);
            }
        }
        return attributes;
    }

    private String string(int index) {
        return entry(dictionary.getStringTableList(), index);
    }

    static <T> T entry(List<T> table, int index) {
        if (index < 0 || index >= table.size()) {
            throw new BadInputException(refusal("it names an entry that its dictionary lacks"));
        }
        return table.get(index);
    }

    /** Version 1.10 renumbered fields under the same package name, so an older payload looks like a damaged one. */
    private static String refusal(String cause) {
        return "it is not OTLP profiles of opentelemetry-proto 1.10 or later, or it is damaged: " + cause;
    }
}
