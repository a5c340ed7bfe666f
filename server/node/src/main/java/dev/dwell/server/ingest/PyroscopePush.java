package dev.dwell.server.ingest;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import dev.dwell.core.BadInputException;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.ScopedRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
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
 * @param contexts the labels that samples refer to by their context id; may be empty
 */
public record PyroscopePush(String name, String from, String until, byte[] jfr, byte[] contexts) {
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
                .setBeginsRecording(true);
        try {
            addContexts(UnknownFieldSet.parseFrom(ForeignBatch.unpack(contexts, "the labels")), payload);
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

    /** The message is {@code {map<int64, Context> = 1; map<int64, string> = 2}}; a context is {@code {map<int64, int64> = 1}}. */
    private static void addContexts(UnknownFieldSet message, Payload.Builder payload)
            throws InvalidProtocolBufferException {
        Map<Long, String> strings = new HashMap<>();
        for (UnknownFieldSet entry : messages(message, 2)) {
            entry.getField(2)
                    .getLengthDelimitedList()
                    .forEach(text -> strings.put(number(entry, 1), text.toStringUtf8()));
        }
        for (UnknownFieldSet entry : messages(message, 1)) {
            Map<String, String> labels = new HashMap<>();
            for (UnknownFieldSet context : messages(entry, 2)) {
                for (UnknownFieldSet label : messages(context, 1)) {
                    labels.put(strings.getOrDefault(number(label, 1), ""), strings.getOrDefault(number(label, 2), ""));
                }
            }
            ScopedRequest.Builder request = ScopedRequest.newBuilder()
                    .setName(labels.getOrDefault("span_name", ""))
                    .setTraceId(labels.getOrDefault("trace_id", ""));
            // A span's id would make every request's labels unique.
            labels.keySet().removeAll(Set.of("", "span_name", "trace_id", "span_id", "profile_id"));
            payload.putContextRequests(number(entry, 1), payload.getRequestsCount())
                    .addRequests(request.putAllLabels(labels));
        }
    }

    private static List<UnknownFieldSet> messages(UnknownFieldSet owner, int field)
            throws InvalidProtocolBufferException {
        List<UnknownFieldSet> messages = new ArrayList<>();
        for (ByteString encoded : owner.getField(field).getLengthDelimitedList()) {
            messages.add(UnknownFieldSet.parseFrom(encoded));
        }
        return messages;
    }

    private static long number(UnknownFieldSet owner, int field) {
        return owner.getField(field).getVarintList().stream().findFirst().orElse(0L);
    }

    private static long nanos(String epochTime, String parameter) {
        if (!epochTime.matches("[1-8]\\d{9}(\\d{3}){0,3}")) {
            throw new BadInputException("'" + parameter + "' must be seconds since the epoch");
        }
        return Long.parseLong(epochTime + "0".repeat(19 - epochTime.length()));
    }
}
