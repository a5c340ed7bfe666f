package dev.dwell.agent.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Parses the values of settings. An {@link IllegalArgumentException}'s message says what was expected. */
final class Values {
    private static final String[] TIME_UNITS = {"ms", "us", "s", "m", "h"};
    private static final long[] NANOS = {1_000_000L, 1_000L, 1_000_000_000L, 60_000_000_000L, 3_600_000_000_000L};
    private static final String[] SIZE_UNITS = {"kb", "mb", "gb", "b"};
    private static final long[] BYTES = {1L << 10, 1L << 20, 1L << 30, 1};

    private Values() {}

    static void check(Setting setting, String value) {
        Setting.Kind kind = setting.kind;
        // A threshold's name may end in the word, and a token in its place is no duration.
        require(
                kind == Setting.Kind.TOKEN || kind == Setting.Kind.THRESHOLDS || !holdsToken(value),
                "followed by a comma, and then by token=VALUE");
        if (!setting.least.isEmpty()) {
            long number = number(kind, value);
            require(
                    number >= number(kind, setting.least) && number <= number(kind, setting.most),
                    "a value from " + setting.least + " to " + setting.most);
        } else if (kind == Setting.Kind.URL) {
            require(isUrl(value), "a URL such as http://127.0.0.1:4141, without a password");
        } else if (kind == Setting.Kind.TOKEN) {
            for (int i = 0; i < value.length(); i++) {
                require(value.charAt(i) > ' ' && value.charAt(i) < 127, "printable ASCII without spaces");
            }
        } else if (kind == Setting.Kind.ENGINE) {
            require(
                    List.of("auto", "jfr-cpu-time", "async", "timer", "jfr").contains(value),
                    "auto, jfr-cpu-time, async, timer or jfr");
        } else if (kind == Setting.Kind.FLAG) {
            require(value.equals("true") || value.equals("false"), "true or false");
        } else if (kind == Setting.Kind.METHODS) {
            for (String method : list(value)) {
                int dot = method.lastIndexOf('.');
                require(
                        dot > 0 && dot < method.length() - 1 && method.indexOf('(') < 0,
                        "CLASS.METHOD names with commas between them, such as com.acme.Job.run");
            }
        } else if (kind == Setting.Kind.PAIRS) {
            pairs(value);
        } else if (kind == Setting.Kind.THRESHOLDS) {
            for (String threshold : pairs(value).values()) {
                check(Setting.SLOW_THRESHOLD, threshold);
            }
        }
    }

    /** Whether a wrong separator has joined the token to this value, which would show it in messages or on the server. */
    private static boolean holdsToken(String value) {
        return value.contains("token") && value.matches("(?s).*[,;:&|\\s](-D)?(dwell\\.)?token\\s*[=:].*");
    }

    /** Nanoseconds, bytes or a count. */
    static long number(Setting.Kind kind, String text) {
        if (kind == Setting.Kind.DURATION) {
            return scaled(text, TIME_UNITS, NANOS, "a duration with a unit, such as 500ms or 2s");
        }
        if (kind == Setting.Kind.SIZE) {
            return scaled(text, SIZE_UNITS, BYTES, "a size with a unit, such as 64MB");
        }
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("a whole number", e);
        }
    }

    static List<String> list(String text) {
        List<String> items = new ArrayList<>();
        for (String item : text.split(",")) {
            if (!item.isBlank()) {
                items.add(item.strip());
            }
        }
        return items;
    }

    static Map<String, String> pairs(String text) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String item : list(text)) {
            int equals = item.indexOf('=');
            require(equals > 0, "NAME=VALUE pairs with commas between them");
            pairs.put(
                    item.substring(0, equals).strip(),
                    item.substring(equals + 1).strip());
        }
        return pairs;
    }

    private static long scaled(String text, String[] units, long[] scales, String expected) {
        String lower = text.toLowerCase(Locale.ROOT);
        for (int i = 0; i < units.length; i++) {
            if (lower.endsWith(units[i])) {
                String digits =
                        lower.substring(0, lower.length() - units[i].length()).strip();
                try {
                    double number = digits.contains(".") ? Double.parseDouble(digits) : (double) Long.parseLong(digits);
                    return Math.round(number * scales[i]);
                } catch (NumberFormatException e) {
                    throw new IllegalArgumentException(expected, e);
                }
            }
        }
        throw new IllegalArgumentException(expected);
    }

    private static boolean isUrl(String text) {
        try {
            URI url = new URI(text);
            // getHost() is null for a name with an underscore, which container networks hand out.
            return ("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                    && url.getAuthority() != null
                    && isHostAndPort(url.getAuthority())
                    && url.getQuery() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    /** Not a password, nor further settings after a wrong separator: the agent's messages show the URL. */
    private static boolean isHostAndPort(String authority) {
        int colon = authority.indexOf(':', authority.indexOf(']') + 1);
        for (int i = 0; i < authority.length(); i++) {
            char letter = authority.charAt(i);
            if ("@,;&=".indexOf(letter) >= 0 || (colon >= 0 && i > colon && !Character.isDigit(letter))) {
                return false;
            }
        }
        return true;
    }

    private static void require(boolean condition, String expected) {
        if (!condition) {
            throw new IllegalArgumentException(expected);
        }
    }
}
