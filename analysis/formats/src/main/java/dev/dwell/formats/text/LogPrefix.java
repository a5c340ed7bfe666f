package dev.dwell.formats.text;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes what a log or a container runtime put before every line of a pasted text. */
public final class LogPrefix {
    private static final int MAX_PREFIX = 300;

    private LogPrefix() {}

    public static String withoutColours(String text) {
        return text.indexOf('\u001b') < 0 ? text : text.replaceAll("\u001b\\[[\\d;]{0,20}[mK]", "");
    }

    /**
     * Takes as the prefix what stands before the first match of {@code marker}, if it looks like one, and removes its like,
     * whatever the digits, from every line.
     */
    public static List<String> strip(List<String> coloured, Pattern marker) {
        List<String> lines = coloured.stream().map(LogPrefix::withoutColours).toList();
        for (String line : lines) {
            Matcher found = marker.matcher(line).region(0, Math.min(line.length(), 2 * MAX_PREFIX));
            if (found.find()) {
                String prefix = line.substring(0, found.start()).stripTrailing();
                if (prefix.length() > MAX_PREFIX || prefix.chars().noneMatch(letter -> ":]|>".indexOf(letter) >= 0)) {
                    return lines;
                }
                Pattern shape = shapeOf(prefix);
                return lines.stream()
                        .map(one -> {
                            Matcher start = shape.matcher(one);
                            return start.lookingAt() ? one.substring(start.end()) : one;
                        })
                        .toList();
            }
        }
        return lines;
    }

    private static Pattern shapeOf(String prefix) {
        StringBuilder shape = new StringBuilder();
        Matcher part = Pattern.compile("(\\d+)|(\\s+)|[^\\d\\s]+").matcher(prefix);
        while (part.find()) {
            shape.append(
                    part.group(1) != null ? "\\d++" : part.group(2) != null ? "\\s++" : Pattern.quote(part.group()));
        }
        return Pattern.compile(shape + " ?");
    }
}
