package dev.dwell.protocol;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings that a server may change in an agent, and their bounds. Both check them, since an agent trusts no server. */
public final class RemoteSettings {
    public static final String EVENTS = "events";
    public static final String CPU_INTERVAL = "cpu.interval";
    public static final String SLOW_THRESHOLD = "slow.threshold";

    /** The longest that a change holds. */
    public static final long MAX_MILLIS = 24 * 3_600_000L;

    private static final List<String> TYPES = List.of("cpu", "alloc", "lock", "wall", "exception");
    private static final Pattern DURATION = Pattern.compile("(\\d{1,7})(ms|s|m)");

    private RemoteSettings() {}

    /** Why a setting cannot be given this value; null if it can. */
    public static @Nullable String refusal(String name, String value) {
        switch (name) {
            case EVENTS:
                List<String> types = List.of(value.split(",", -1));
                return value.equals("none") || (TYPES.containsAll(types) && types.size() <= TYPES.size())
                        ? null
                        : "events must be none, or some of " + String.join(", ", TYPES) + " with commas between them";
            case CPU_INTERVAL:
                return isWithin(value, 5, 1000) ? null : "cpu.interval must be from 5ms to 1s";
            case SLOW_THRESHOLD:
                return value.equals("auto") || isWithin(value, 10, 3_600_000)
                        ? null
                        : "slow.threshold must be auto, or from 10ms to 60m";
            default:
                return "only " + EVENTS + ", " + CPU_INTERVAL + " and " + SLOW_THRESHOLD
                        + " can be changed from a server";
        }
    }

    private static boolean isWithin(String duration, long leastMillis, long mostMillis) {
        Matcher parts = DURATION.matcher(duration);
        if (!parts.matches()) {
            return false;
        }
        long millis = Long.parseLong(parts.group(1))
                * (parts.group(2).equals("ms") ? 1 : parts.group(2).equals("s") ? 1000 : 60_000);
        return millis >= leastMillis && millis <= mostMillis;
    }

    /** Such as "events=cpu,wall slow.threshold=100ms". */
    public static String inWords(Map<String, String> settings) {
        return new TreeMap<>(settings)
                .entrySet().stream()
                        .map(one -> one.getKey() + "=" + one.getValue())
                        .collect(Collectors.joining(" "));
    }
}
