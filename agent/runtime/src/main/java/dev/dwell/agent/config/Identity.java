package dev.dwell.agent.config;

import dev.dwell.agent.jvm.Proc;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.ProcessInfo;
import java.lang.management.ManagementFactory;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What a JVM's batches are filed under. */
public final class Identity {
    private static final String VERSION = "version";

    private final @Nullable String given;
    private final Program program;
    private final ProcessInfo process;
    private @Nullable String service;
    private final Map<String, String> labels = new LinkedHashMap<>();

    public Identity(Settings settings, Properties properties, Map<String, String> environment) {
        Map<String, String> resource = resourceAttributes(
                properties.getProperty("otel.resource.attributes", environment.get("OTEL_RESOURCE_ATTRIBUTES")));
        String fromResource = resource.remove("service.name");
        String name = settings.has(Setting.SERVICE)
                ? settings.text(Setting.SERVICE)
                : properties.getProperty(
                        "otel.service.name", environment.getOrDefault("OTEL_SERVICE_NAME", fromResource));
        given = name == null || name.isBlank() ? null : name;
        program = new Program(properties, environment);
        addLabels(settings.pairs(Setting.LABELS));
        addLabels(resource);
        if (!labels.containsKey(VERSION)) {
            String version = labels.containsKey("service.version") ? labels.get("service.version") : program.version();
            addLabels(version == null ? Map.of() : Map.of(VERSION, version));
        }
        process = ProcessFacts.find(environment, labels, Proc::read)
                .setPid(ProcessHandle.current().pid())
                .setStartUnixMillis(ManagementFactory.getRuntimeMXBean().getStartTime())
                .build();
        Map<String, String> place = new HashMap<>(Map.of("host", process.getHost(), "pod", process.getPod()));
        place.values().removeIf(String::isEmpty);
        addLabels(place);
    }

    /** A name for this run of this JVM. It avoids SecureRandom, whose first use fixes the security providers. */
    public static String newInstance() {
        return Long.toString(System.currentTimeMillis(), 36) + "-"
                + Long.toString(ThreadLocalRandom.current().nextLong() >>> 16, 36);
    }

    /** Whether OpenTelemetry is set up from a file. Its SDK then calls no customizer, and so not the bridge. */
    public static boolean hasTracerFile(Properties properties, Map<String, String> environment) {
        return properties.containsKey("otel.config.file")
                || properties.containsKey("otel.experimental.config.file")
                || environment.containsKey("OTEL_CONFIG_FILE")
                || environment.containsKey("OTEL_EXPERIMENTAL_CONFIG_FILE");
    }

    /** Cuts users' text to the length that the protocol allows. */
    public static String clip(String text) {
        return text.length() <= Protocol.MAX_NAME_LENGTH ? text : text.substring(0, Protocol.MAX_NAME_LENGTH);
    }

    /** Settled at the first call, so that all of a JVM's batches have one name. */
    public String service(@Nullable String fromTracer) {
        if (service == null) {
            // OpenTelemetry falls back on the jar's name too.
            String traced = fromTracer == null || Program.isGeneric(fromTracer) ? null : fromTracer;
            service = clip(given != null ? given : traced != null ? traced : program.name());
        }
        return service;
    }

    public ProcessInfo process() {
        return process;
    }

    public Map<String, String> labels() {
        return labels;
    }

    private void addLabels(Map<String, String> more) {
        for (Map.Entry<String, String> label : more.entrySet()) {
            if (labels.size() < Protocol.MAX_LABELS && !label.getKey().startsWith("process.command")) {
                labels.putIfAbsent(clip(label.getKey()), clip(label.getValue()));
            }
        }
    }

    private static Map<String, String> resourceAttributes(@Nullable String text) {
        try {
            Map<String, String> attributes = Values.pairs(text == null ? "" : text);
            attributes.replaceAll((key, value) -> URLDecoder.decode(value.replace("+", "%2B"), StandardCharsets.UTF_8));
            return attributes;
        } catch (IllegalArgumentException e) {
            return new HashMap<>(); // OpenTelemetry reports its own malformed settings.
        }
    }
}
