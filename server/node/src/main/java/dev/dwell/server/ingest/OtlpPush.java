package dev.dwell.server.ingest;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Provenance;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import dev.dwell.formats.otlp.OtlpResource;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.profiles.v1development.ProfilesData;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import io.opentelemetry.proto.profiles.v1development.ResourceProfiles;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** An OTLP export request, as one batch for each resource in it. */
public final class OtlpPush {
    private static final int MAX_RESOURCES = 10_000;
    private static final String SERVICE_NAME = "service.name";

    /** Attributes that can hold secrets, and are never stored. */
    private static final Pattern PRIVATE = Pattern.compile("process\\.(command|environment).*|container\\.command.*");

    private OtlpPush() {}

    /** @param service for a resource that names none; may be empty */
    public static List<Batch> wrap(byte[] body, String service, Clock clock) {
        ProfilesData data;
        try {
            data = ProfilesData.parseFrom(ForeignBatch.unpack(body, "an OTLP request"));
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException(
                    "the request is not protobuf OTLP profiles of opentelemetry-proto 1.10 or later", e);
        }
        if (data.getResourceProfilesCount() > MAX_RESOURCES) {
            throw new BadInputException(
                    "the request has more than " + Units.count(MAX_RESOURCES) + " resources; send fewer at a time");
        }
        AtomicLong bytes = new AtomicLong();
        return data.getResourceProfilesList().stream()
                .filter(resource ->
                        resource.getScopeProfilesList().stream().anyMatch(scope -> scope.getProfilesCount() > 0))
                .map(resource -> {
                    // Each batch decodes alone, so each has its own copy of the stacks that they share.
                    Batch batch = wrap(resource, data.getDictionary(), service, clock);
                    if (bytes.addAndGet(batch.getSerializedSize()) > 4L * Protocol.MAX_BATCH_BYTES) {
                        throw new BadInputException(
                                "the request's resources share too many stacks to be stored apart; send fewer at a time");
                    }
                    return batch;
                })
                .toList();
    }

    private static Batch wrap(ResourceProfiles resource, ProfilesDictionary dictionary, String fallback, Clock clock) {
        Map<String, String> labels = new TreeMap<>();
        for (KeyValue attribute : resource.getResource().getAttributesList()) {
            String key =
                    attribute.getKey().isEmpty() ? text(dictionary, attribute.getKeyStrindex()) : attribute.getKey();
            AnyValue value = attribute.getValue();
            String text = value.hasIntValue()
                    ? String.valueOf(value.getIntValue())
                    : value.hasStringValueStrindex()
                            ? text(dictionary, value.getStringValueStrindex())
                            : value.getStringValue();
            if (!text.isEmpty()
                    && text.length() <= Protocol.MAX_NAME_LENGTH
                    && !PRIVATE.matcher(key).matches()) {
                labels.put(key, text);
            }
        }
        String service = Objects.requireNonNullElse(
                labels.remove(SERVICE_NAME), fallback.isEmpty() ? "unknown_service" : fallback);
        ByteString alone = OtlpResource.alone(resource, dictionary).toByteString();
        // Read here and not only later, so that a request is refused whole, and to its sender.
        Provenance period =
                Recordings.read(alone.toByteArray(), ReadOptions.SUMS).period();
        long now = clock.millis() * 1_000_000;
        boolean dated = period.startNanos() > 0;
        return ForeignBatch.of(
                "otlp",
                service,
                labels,
                dated ? period.startNanos() : now,
                dated ? period.endNanos() : now,
                Payload.newBuilder().setFormat("otlp").setData(alone).build());
    }

    private static String text(ProfilesDictionary dictionary, int index) {
        return index > 0 && index < dictionary.getStringTableCount() ? dictionary.getStringTable(index) : "";
    }
}
