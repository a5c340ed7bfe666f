package dev.dwell.server.ingest;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.dwell.core.BadInputException;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.ScopedRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What Pyroscope's Java agent posts to {@code /ingest}, as a batch.
 *
 * @param name the service, perhaps followed by labels: {@code shop{region=eu}}
 * @param from epoch seconds, like {@code until}
 * @param sampleRate CPU samples a second; may be empty
 * @param contexts the labels that samples refer to by their context id; may be empty
 */
public record PyroscopePush(String name, String from, String until, String sampleRate, byte[] jfr, byte[] contexts) {
    private static final Pattern NAME = Pattern.compile("([^{}]+)(?:\\{([^{}]*)})?");

    public Batch wrap() {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw new BadInputException("'name' must be a service, perhaps with labels: shop{region=eu}");
        }
        Map<String, String> labels = new TreeMap<>();
        for (String pair : Objects.requireNonNullElse(parts.group(2), "").split(",")) {
            String[] keyAndValue = pair.split("=", 2);
            if (keyAndValue.length == 2 && !keyAndValue[0].strip().startsWith("__")) {
                labels.put(keyAndValue[0].strip(), keyAndValue[1].strip());
            }
        }
        // That agent stops and starts its profiler for each push.
        Payload.Builder payload = Payload.newBuilder()
                .setFormat(Protocol.JFR)
                .setData(ByteString.copyFrom(jfr))
                .setBeginsRecording(true)
                .setCpuPeriodNanos(
                        sampleRate.matches("[1-9]\\d{0,5}") ? 1_000_000_000 / Long.parseLong(sampleRate) : 0);
        try {
            addContexts(Pyroscope.Labels.parseFrom(ForeignBatch.unpack(contexts, "the labels")), payload);
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException("the 'labels' part is malformed", e);
        }
        return ForeignBatch.of(
                "pyroscope",
                parts.group(1).strip(),
                labels,
                nanos(from, "from"),
                nanos(until, "until"),
                payload.build());
    }

    private static void addContexts(Pyroscope.Labels message, Payload.Builder payload) {
        // Only the samples say which of the strings are spans' names.
        message.getStringsMap().forEach((key, text) -> {
            if (text.length() <= Protocol.MAX_NAME_LENGTH) {
                payload.putSpanNames(key, text);
            }
        });
        for (var entry : message.getContextsMap().entrySet()) {
            Map<String, String> labels = new HashMap<>();
            entry.getValue()
                    .getLabelsMap()
                    .forEach((key, value) ->
                            labels.put(message.getStringsOrDefault(key, ""), message.getStringsOrDefault(value, "")));
            ScopedRequest.Builder request = ScopedRequest.newBuilder()
                    .setName(labels.getOrDefault("span_name", ""))
                    .setTraceId(labels.getOrDefault("trace_id", ""));
            // A span's id would make every request's labels unique.
            labels.keySet().removeAll(Set.of("", "span_name", "trace_id", "span_id", "profile_id"));
            payload.putContextRequests(entry.getKey(), payload.getRequestsCount())
                    .addRequests(request.putAllLabels(labels));
        }
    }

    private static long nanos(String epochTime, String parameter) {
        if (!epochTime.matches("[1-8]\\d{9}(\\d{3}){0,3}")) {
            throw new BadInputException("'" + parameter + "' must be seconds since the epoch");
        }
        return Long.parseLong(epochTime + "0".repeat(19 - epochTime.length()));
    }
}
