package dev.dwell.server.shared;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.RemoteSettings;
import dev.dwell.protocol.v1.PushReply;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings that replace those of a service's agents for a while. */
public record AgentSettings(SharedState state) {
    private static final Logger LOG = LoggerFactory.getLogger(AgentSettings.class);
    private static final String KEY = "settings ";

    /** @param until null if there are no settings */
    public record InForce(
            String service,
            Map<String, String> settings,
            @Nullable Instant until) {}

    /** An entry's value is the end in epoch milliseconds, and then each setting, with spaces between them. */
    public InForce of(String service) {
        Entry entry = state.get(KEY + service);
        List<String> words = List.of((entry == null ? "0" : entry.value()).split(" "));
        long untilMs = Long.parseLong(words.get(0));
        return untilMs <= state.clock().millis()
                ? new InForce(service, Map.of(), null)
                : new InForce(service, parse(words.subList(1, words.size())), Instant.ofEpochMilli(untilMs));
    }

    public List<InForce> all() {
        return state.keys(KEY).stream()
                .map(key -> of(key.substring(KEY.length())))
                .filter(one -> one.until != null)
                .toList();
    }

    /** @param pairs each {@code NAME=VALUE}. They replace all that were set before. */
    public InForce set(String service, List<String> pairs, String duration, String by) {
        Map<String, String> settings = parse(pairs);
        settings.forEach((name, value) -> {
            String refusal = RemoteSettings.refusal(name, value);
            if (refusal != null) {
                throw new BadInputException("cannot set " + name + ": " + refusal);
            }
        });
        long millis = Units.parseDuration(duration) / 1_000_000;
        if (settings.isEmpty() || millis < 1000 || millis > RemoteSettings.MAX_MILLIS) {
            throw new BadInputException(
                    settings.isEmpty() ? "name a setting, such as events=cpu,wall" : "settings hold for 1s to 24h");
        }
        long untilMs = state.clock().millis() + millis;
        state.put(key(service), untilMs + " " + RemoteSettings.inWords(settings), untilMs);
        LOG.info(
                "Settings of the service {} until {}, set by {}: {}",
                printable(service),
                Instant.ofEpochMilli(untilMs),
                by,
                RemoteSettings.inWords(settings));
        return of(service);
    }

    public InForce clear(String service, String by) {
        state.put(key(service), "0", state.clock().millis() + RemoteSettings.MAX_MILLIS);
        LOG.info("Settings of the service {} cleared by {}", printable(service), by);
        return of(service);
    }

    /** What to tell an agent that has sent a batch. */
    public PushReply.Builder replyTo(String service) {
        InForce now = of(service);
        return PushReply.newBuilder()
                .putAllSettings(now.settings)
                .setSettingsMillis(
                        now.until == null
                                ? 0
                                : now.until.toEpochMilli() - state.clock().millis());
    }

    private static String key(String service) {
        if (service.length() > Protocol.MAX_NAME_LENGTH) {
            throw new BadInputException("a service's name has at most " + Protocol.MAX_NAME_LENGTH + " characters");
        }
        return KEY + service;
    }

    private static String printable(String name) {
        return name.replaceAll("\\p{Cntrl}", "?");
    }

    private static Map<String, String> parse(List<String> pairs) {
        Map<String, String> settings = new TreeMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw new BadInputException("'" + pair + "' is not a setting: write NAME=VALUE");
            }
            settings.put(parts[0].replaceFirst("^dwell\\.", ""), parts[1]);
        }
        return settings;
    }
}
