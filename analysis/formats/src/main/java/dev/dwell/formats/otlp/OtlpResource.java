package dev.dwell.formats.otlp;

import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.profiles.v1development.Function;
import io.opentelemetry.proto.profiles.v1development.KeyValueAndUnit;
import io.opentelemetry.proto.profiles.v1development.Link;
import io.opentelemetry.proto.profiles.v1development.Location;
import io.opentelemetry.proto.profiles.v1development.ProfilesData;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import io.opentelemetry.proto.profiles.v1development.ResourceProfiles;
import io.opentelemetry.proto.profiles.v1development.Sample;
import io.opentelemetry.proto.profiles.v1development.Stack;
import io.opentelemetry.proto.profiles.v1development.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Cuts one resource out of a message, with only the entries of the shared dictionary that its samples need. */
public final class OtlpResource {
    private final Table<String> strings;
    private final Table<KeyValueAndUnit> attributes;
    private final Table<Link> links;
    private final Table<Stack> stacks;
    private final Table<Location> locations;
    private final Table<Function> functions;

    /** Entry 0 of every table stands for none, and keeps its place. */
    private static final class Table<T> {
        final List<T> kept = new ArrayList<>();
        private final Map<Integer, Integer> indices = new HashMap<>();
        private final List<T> all;
        private final UnaryOperator<T> renumber;

        Table(List<T> all, UnaryOperator<T> renumber) {
            this.all = all;
            this.renumber = renumber;
            if (!all.isEmpty()) {
                index(0);
            }
        }

        int index(int old) {
            return old == 0 && all.isEmpty()
                    ? 0
                    : indices.computeIfAbsent(old, added -> {
                        kept.add(renumber.apply(OtlpReader.entry(all, old)));
                        return kept.size() - 1;
                    });
        }

        List<Integer> indices(List<Integer> old) {
            return old.stream().map(this::index).toList();
        }
    }

    private OtlpResource(ProfilesDictionary all) {
        strings = new Table<>(all.getStringTableList(), same -> same);
        links = new Table<>(all.getLinkTableList(), same -> same);
        attributes = new Table<>(
                all.getAttributeTableList(),
                attribute -> KeyValueAndUnit.newBuilder()
                        .setKeyStrindex(strings.index(attribute.getKeyStrindex()))
                        .setValue(
                                attribute.getValue().hasStringValueStrindex()
                                        ? AnyValue.newBuilder()
                                                .setStringValueStrindex(strings.index(
                                                        attribute.getValue().getStringValueStrindex()))
                                                .build()
                                        : attribute.getValue())
                        .build());
        functions = new Table<>(
                all.getFunctionTableList(),
                function -> Function.newBuilder()
                        .setNameStrindex(strings.index(function.getNameStrindex()))
                        .build());
        locations = new Table<>(
                all.getLocationTableList(),
                location -> Location.newBuilder()
                        .setAddress(location.getAddress())
                        .addAllAttributeIndices(attributes.indices(location.getAttributeIndicesList()))
                        .addAllLines(location.getLinesList().stream()
                                .map(line -> line.toBuilder()
                                        .setFunctionIndex(functions.index(line.getFunctionIndex()))
                                        .build())
                                .toList())
                        .build());
        stacks = new Table<>(
                all.getStackTableList(),
                stack -> Stack.newBuilder()
                        .addAllLocationIndices(locations.indices(stack.getLocationIndicesList()))
                        .build());
    }

    /** Without the resource's own attributes. */
    public static ProfilesData alone(ResourceProfiles resource, ProfilesDictionary dictionary) {
        return new OtlpResource(dictionary).cut(resource.toBuilder().clearResource());
    }

    private ProfilesData cut(ResourceProfiles.Builder resource) {
        resource.getScopeProfilesBuilderList().stream()
                .flatMap(scope -> scope.getProfilesBuilderList().stream())
                .forEach(profile -> {
                    profile.clearAttributeIndices()
                            .setSampleType(renumbered(profile.getSampleType()))
                            .setPeriodType(renumbered(profile.getPeriodType()));
                    for (Sample.Builder sample : profile.getSamplesBuilderList()) {
                        List<Integer> own = attributes.indices(sample.getAttributeIndicesList());
                        sample.setStackIndex(stacks.index(sample.getStackIndex()))
                                .setLinkIndex(links.index(sample.getLinkIndex()))
                                .clearAttributeIndices()
                                .addAllAttributeIndices(own);
                    }
                });
        return ProfilesData.newBuilder()
                .addResourceProfiles(resource)
                .setDictionary(ProfilesDictionary.newBuilder()
                        .addAllStringTable(strings.kept)
                        .addAllAttributeTable(attributes.kept)
                        .addAllLinkTable(links.kept)
                        .addAllStackTable(stacks.kept)
                        .addAllLocationTable(locations.kept)
                        .addAllFunctionTable(functions.kept))
                .build();
    }

    private ValueType renumbered(ValueType type) {
        return ValueType.newBuilder()
                .setTypeStrindex(strings.index(type.getTypeStrindex()))
                .setUnitStrindex(strings.index(type.getUnitStrindex()))
                .build();
    }
}
