package dev.dwell.agent.config;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** When a request of a given name is slow. */
public final class Thresholds {
    /** The threshold of an excluded request. */
    public static final long NEVER = Long.MAX_VALUE;

    /** The threshold under {@code auto}, which also keeps some of each endpoint's outliers. */
    public static final long AUTO_NANOS = 500_000_000;

    private final boolean automatic;
    private final Map<String, Long> byPattern = new LinkedHashMap<>();
    private final long fallback;
    private final boolean hasShortOne;

    public Thresholds(Settings settings) {
        automatic = !settings.has(Setting.SLOW_THRESHOLD);
        fallback = settings.number(Setting.SLOW_THRESHOLD);
        for (String pattern : settings.list(Setting.SLOW_EXCLUDE)) {
            byPattern.put(pattern, NEVER);
        }
        for (Map.Entry<String, String> rule :
                settings.pairs(Setting.SLOW_THRESHOLDS).entrySet()) {
            byPattern.putIfAbsent(rule.getKey(), Values.number(Setting.Kind.DURATION, rule.getValue()));
        }
        hasShortOne =
                fallback < AUTO_NANOS || (!byPattern.isEmpty() && Collections.min(byPattern.values()) < AUTO_NANOS);
    }

    /** Whether a setting makes any request slow sooner than {@code auto} does. */
    public boolean hasShortOne() {
        return hasShortOne;
    }

    /** Exclusions come first; then the first pattern that matches the whole name. */
    public long nanosFor(String name) {
        return Objects.requireNonNullElse(givenFor(name), fallback);
    }

    /** Whether no setting gives this name a threshold. */
    public boolean isAutomatic(String name) {
        return automatic && givenFor(name) == null;
    }

    private @Nullable Long givenFor(String name) {
        for (Map.Entry<String, Long> rule : byPattern.entrySet()) {
            if (matches(rule.getKey(), name)) {
                return rule.getValue();
            }
        }
        return null;
    }

    /** A {@code *} stands for any text. */
    public static boolean matches(String pattern, String name) {
        int inPattern = 0;
        int inName = 0;
        int star = -1;
        int afterStar = 0;
        while (inName < name.length()) {
            if (inPattern < pattern.length() && pattern.charAt(inPattern) == '*') {
                star = inPattern++;
                afterStar = inName;
            } else if (inPattern < pattern.length() && pattern.charAt(inPattern) == name.charAt(inName)) {
                inPattern++;
                inName++;
            } else if (star >= 0) {
                inPattern = star + 1;
                inName = ++afterStar;
            } else {
                return false;
            }
        }
        while (inPattern < pattern.length() && pattern.charAt(inPattern) == '*') {
            inPattern++;
        }
        return inPattern == pattern.length();
    }
}
