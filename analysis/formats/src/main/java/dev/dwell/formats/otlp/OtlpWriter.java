package dev.dwell.formats.otlp;

import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import dev.dwell.formats.Interchange;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.profiles.v1development.KeyValueAndUnit;
import io.opentelemetry.proto.profiles.v1development.Line;
import io.opentelemetry.proto.profiles.v1development.Link;
import io.opentelemetry.proto.profiles.v1development.Location;
import io.opentelemetry.proto.profiles.v1development.Mapping;
import io.opentelemetry.proto.profiles.v1development.ProfilesData;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import io.opentelemetry.proto.profiles.v1development.Sample;
import io.opentelemetry.proto.profiles.v1development.Stack;
import io.opentelemetry.proto.profiles.v1development.ValueType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Writes a profile as a ProfilesData message. */
public final class OtlpWriter {
    private final ProfilesDictionary.Builder dictionary = ProfilesDictionary.newBuilder();
    private final Map<String, Integer> strings = new HashMap<>();
    private final Map<String, Integer> functions = new HashMap<>();
    private final Map<Frame, Integer> locations = new HashMap<>();
    private final Map<Integer, Integer> stacks = new HashMap<>();
    private final Map<KeyValueAndUnit, Integer> attributes = new HashMap<>();

    /** Every table starts with its zero value. */
    private OtlpWriter() {
        string("");
        dictionary
                .addMappingTable(Mapping.getDefaultInstance())
                .addLocationTable(Location.getDefaultInstance())
                .addLinkTable(Link.getDefaultInstance())
                .addAttributeTable(KeyValueAndUnit.getDefaultInstance())
                .addStackTable(Stack.getDefaultInstance())
                .addFunctionTableBuilder();
    }

    public static void write(Profile profile, OutputStream out) throws IOException {
        new OtlpWriter().data(profile).writeTo(out);
    }

    private ProfilesData data(Profile profile) {
        ProfilesData.Builder data = ProfilesData.newBuilder();
        var written = data.addResourceProfilesBuilder()
                .addScopeProfilesBuilder()
                .addProfilesBuilder()
                .setSampleType(ValueType.newBuilder()
                        .setTypeStrindex(string(profile.signal().type()))
                        .setUnitStrindex(string(profile.signal().unit())))
                .setTimeUnixNano(profile.provenance().startNanos())
                .setDurationNano(profile.provenance().durationNanos());
        long[] weights = Interchange.wholeWeights(profile);
        for (int row = 0; row < weights.length; row++) {
            Sample.Builder sample = Sample.newBuilder()
                    .setStackIndex(stack(profile.stacks(), profile.stack(row)))
                    .addValues(weights[row]);
            Interchange.labels(profile.context(row))
                    .forEach((key, value) -> sample.addAttributeIndices(
                            attribute(key, AnyValue.newBuilder().setStringValue(value))));
            written.addSamples(sample.addAttributeIndices(
                    attribute(OtlpReader.SAMPLE_COUNT, AnyValue.newBuilder().setIntValue(profile.count(row)))));
        }
        return data.setDictionary(dictionary).build();
    }

    private int stack(Stacks tree, int node) {
        return stacks.computeIfAbsent(node, added -> {
            Stack.Builder stack = Stack.newBuilder();
            tree.leafFirst(node)
                    .forEach(frame -> stack.addLocationIndices(locations.computeIfAbsent(frame, this::location)));
            return dictionary.addStackTable(stack).getStackTableCount() - 1;
        });
    }

    private int location(Frame frame) {
        int function = functions.computeIfAbsent(frame.name(), name -> {
            dictionary.addFunctionTableBuilder().setNameStrindex(string(name));
            return dictionary.getFunctionTableCount() - 1;
        });
        Location.Builder location = Location.newBuilder()
                .addLines(Line.newBuilder().setFunctionIndex(function).setLine(frame.line()));
        if (frame.kind() != Frame.Kind.SYNTHETIC) {
            String kind = frame.kind() == Frame.Kind.JAVA
                    ? "jvm"
                    : frame.kind().name().toLowerCase(Locale.ROOT);
            location.addAttributeIndices(
                    attribute(OtlpReader.FRAME_TYPE, AnyValue.newBuilder().setStringValue(kind)));
        }
        return dictionary.addLocationTable(location).getLocationTableCount() - 1;
    }

    private int attribute(String key, AnyValue.Builder value) {
        KeyValueAndUnit attribute = KeyValueAndUnit.newBuilder()
                .setKeyStrindex(string(key))
                .setValue(value)
                .build();
        return attributes.computeIfAbsent(
                attribute, added -> dictionary.addAttributeTable(added).getAttributeTableCount() - 1);
    }

    private int string(String text) {
        return strings.computeIfAbsent(
                text, added -> dictionary.addStringTable(added).getStringTableCount() - 1);
    }
}
