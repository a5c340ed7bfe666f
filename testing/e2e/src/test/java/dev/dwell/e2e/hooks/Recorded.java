package dev.dwell.e2e.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;

/** The requests and calls in a recording, as the packaged command reports them. */
final class Recorded {
    private final Recording recording;
    private final JsonNode endpoints;
    private JsonNode slow;

    Recorded(Path path) {
        recording = new Recording(path);
        endpoints = recording.read(List.of("endpoints")).path("endpoints");
    }

    /** A JVM that starts quickly, and has no agent. */
    static Jvm plainJvm(Jdk jdk) {
        return Jvm.on(jdk).options("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m");
    }

    /** One that records only requests, and calls them slow from 300 ms. */
    static Jvm jvm(Jdk jdk, Path out, String... settings) {
        return plainJvm(jdk)
                .agent(Stream.concat(
                                Stream.of("file=" + out, "events=none", "slow.threshold=300ms"), Stream.of(settings))
                        .toArray(String[]::new));
    }

    /** Lets a program exit, which it must do without a word from the agent. */
    static Recorded atExit(Child program, Path out) {
        Result result = program.finish().orFail();
        assertThat(result.err()).doesNotContain("dwell: ");
        return new Recorded(out);
    }

    static String traceparent(String traceId) {
        return "00-" + traceId + "-00f067aa0ba902b7-01";
    }

    /** The number of requests by name. */
    Map<String, Long> counts() {
        return byName("count");
    }

    /** The number of failed requests by name, where there are any. */
    Map<String, Long> errors() {
        return byName("errors");
    }

    /** The number of slow requests by name, where there are any. */
    Map<String, Long> slowCounts() {
        return byName("slowCount");
    }

    /** How many calls an endpoint's requests made in all, by kind and name, such as {@code "sql commit"}. */
    Map<String, Long> calls(String name) {
        assertThat(counts()).containsKey(name);
        Map<String, Long> calls = new TreeMap<>();
        for (JsonNode endpoint : endpoints) {
            if (endpoint.path("name").asText().equals(name)) {
                for (JsonNode call : endpoint.path("calls")) {
                    calls.put(
                            key(call),
                            Math.round(call.path("perRequest").asDouble()
                                    * endpoint.path("count").asLong()));
                }
            }
        }
        return calls;
    }

    /** Every slow request and tail sample of an endpoint. */
    List<JsonNode> slow(String name) {
        return slow().filter(request -> request.path("name").asText().equals(name))
                .toList();
    }

    /** An endpoint's only slow request, with all its calls. The list has just the heaviest. */
    JsonNode only(String name) {
        List<JsonNode> found = slow(name);
        assertThat(found).as(name).hasSize(1);
        return recording.read(List.of("slow"), "--id", found.get(0).path("id").asText());
    }

    /** The one slow request of a trace. */
    JsonNode traced(String traceId) {
        List<JsonNode> found = slow().filter(
                        request -> request.path("traceId").asText().equals(traceId))
                .toList();
        assertThat(found).as("trace %s in %s", traceId, slow).hasSize(1);
        return found.get(0);
    }

    /** The same, with all its calls and queues. */
    JsonNode tracedInDetail(String traceId) {
        return recording.read(
                List.of("slow"), "--id", traced(traceId).path("id").asText());
    }

    /** A field of each of a slow request's calls, by kind and name, where it is not zero. */
    static Map<String, Long> calls(JsonNode request, String field) {
        Map<String, Long> values = new TreeMap<>();
        request.path("calls")
                .forEach(call -> values.put(key(call), call.path(field).asLong()));
        values.values().removeIf(value -> value == 0);
        return values;
    }

    static AbstractStringAssert<?> assertText(JsonNode node, String field) {
        return assertThat(node.path(field).asText()).as("%s of %s", field, node);
    }

    List<JsonNode> findings() {
        return recording
                .read(List.of("diagnose"))
                .path("findings")
                .valueStream()
                .toList();
    }

    /** The files as Latin-1. A batch keeps its names uncompressed. */
    String bytes() throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path file : recording.files()) {
            text.append(Files.readString(file, StandardCharsets.ISO_8859_1));
        }
        return text.toString();
    }

    static String key(JsonNode call) {
        return call.path("kind").asText() + " " + call.path("name").asText();
    }

    private Stream<JsonNode> slow() {
        if (slow == null) {
            slow = recording.slow().path("requests");
        }
        return slow.valueStream();
    }

    private Map<String, Long> byName(String field) {
        Map<String, Long> values = new TreeMap<>();
        endpoints.forEach(endpoint ->
                values.put(endpoint.path("name").asText(), endpoint.path(field).asLong()));
        values.values().removeIf(value -> value == 0);
        return values;
    }
}
