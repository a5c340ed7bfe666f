package dev.dwell.formats.perfstat;

import dev.dwell.core.resources.Measures;
import dev.dwell.formats.text.LocalNumbers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One counter's line.
 *
 * @param seconds the end of its interval, in output that has intervals
 * @param scope the CPU, core or thread that it is for; empty for all
 * @param value null if it was not supported or not counted
 * @param cpusUtilized as perf stated it beside a clock
 */
record CounterLine(
        @Nullable Double seconds,
        String scope,
        @Nullable Double value,
        String unit,
        String event,
        @Nullable Double countedShare,
        @Nullable Double cpusUtilized) {
    private static final int MAX_LENGTH = 2000;
    private static final String MISSING = "<not (?:supported|counted)>";
    private static final String SECONDS = "\\d+[.,]\\d{9}";
    private static final String DECIMAL = "\\d{1,30}(?:[.,]\\d{1,30})?";
    private static final String EVENT = "[\\w.-]+/[^/\\s]*/[a-zA-Z]*|[a-zA-Z][\\w.:-]*";

    private static final Pattern PLAIN = Pattern.compile("\\s*+(?:(?<time>" + SECONDS
            + ")\\s++)?(?:(?<scope>CPU\\d+|[SN]\\d[\\w-]*\\s++\\d+|\\S.{0,20}-\\d+)\\s++)?(?<value>" + MISSING + "|"
            + LocalNumbers.PATTERN + ")\\s++(?:(?<unit>msec|ns|Joules|MiB)\\s++)?(?<event>" + EVENT
            + ")(?<old> \\(msec\\))?\\s*+(?<rest>[#(\\[].*)?");

    /** One for each separator. A decimal comma is no obstacle, because only certain fields can have decimals. */
    private static final List<Pattern> CSV = Stream.of(",", ";", "\\t", "\\|")
            .map(mark -> Pattern.compile(("\\s*+(?:(?<time>" + SECONDS
                            + ")~)?(?:(?<scope>CPU\\d+|[SN]\\d[\\w-]*~\\d+|[^~\\d][^~]{0,20}-\\d+)~)?(?<value>"
                            + MISSING + "|" + DECIMAL + ")~(?<unit>[a-zA-Z]*)~(?<event>" + EVENT + ")(?:~" + DECIMAL
                            + "%)?~\\d+~(?<counted>\\d+[.,]\\d\\d|\\d+)(?:~(?<metric>" + DECIMAL
                            + ")~CPUs utilized.*|~.*)?\\s*")
                    .replace("~", mark)))
            .toList();

    /** The quotes, and the spaces after a separator, that a spreadsheet adds. */
    private static final Pattern PADDING = Pattern.compile("\"|(?<=[,;]) +");

    /** A number whose thousands a spreadsheet set apart. The metric, before the last field, has three decimals instead. */
    private static final Pattern GROUPED =
            Pattern.compile("\"[1-9]\\d{0,2}([,. \u00a0])\\d{3}(?:\\1\\d{3}){0,6}(?:[.,]\\d\\d)?\"(?![,;][^,;]*$)");

    private static final Pattern JSON_FIELD =
            Pattern.compile("\"([\\w-]+)\"\\s*:\\s*(?:\"([^\"]*)\"|(" + DECIMAL + "))");
    private static final Pattern COUNTED = Pattern.compile("[(\\[]\\s*(" + DECIMAL + ")%[)\\]]\\s*$");
    private static final Pattern CPUS = Pattern.compile("(" + DECIMAL + ") CPUs");

    /** Null for any other line. */
    static @Nullable CounterLine parse(String line) {
        if (line.length() > MAX_LENGTH) {
            return null;
        }
        if (line.contains("\"counter-value\"")) {
            return json(line);
        }
        String fields = PADDING.matcher(GROUPED.matcher(line)
                        .replaceAll(number -> number.group().replace(number.group(1), "")))
                .replaceAll("");
        for (Pattern form : CSV) {
            Matcher csv = form.matcher(fields);
            if (csv.matches()) {
                // With a comma as both separator and decimal mark, perf cuts the metric at the comma.
                String metric =
                        csv.group("metric") != null && csv.group("metric").matches("\\d+") ? null : csv.group("metric");
                return new CounterLine(
                        decimal(csv.group("time")),
                        text(csv.group("scope")),
                        decimal(csv.group("value")),
                        csv.group("unit"),
                        csv.group("event"),
                        Measures.ratio(decimal(csv.group("counted")), 100.0),
                        decimal(metric));
            }
        }
        Matcher plain = PLAIN.matcher(line);
        return plain.matches() ? plain(plain) : null;
    }

    private static CounterLine plain(Matcher line) {
        String unit = line.group("old") != null ? "msec" : text(line.group("unit"));
        String value = line.group("value");
        Matcher counted = COUNTED.matcher(text(line.group("rest")));
        Matcher cpus = CPUS.matcher(text(line.group("rest")));
        return new CounterLine(
                decimal(line.group("time")),
                text(line.group("scope")),
                value.startsWith("<") || !(unit.isEmpty() || unit.equals("ns"))
                        ? decimal(value)
                        : Double.valueOf(LocalNumbers.count(value)),
                unit,
                line.group("event"),
                counted.find() ? LocalNumbers.decimal(counted.group(1)) / 100 : 1,
                cpus.find() ? decimal(cpus.group(1)) : null);
    }

    /** A decimal comma makes perf's JSON invalid, so it is read field by field. */
    private static @Nullable CounterLine json(String line) {
        Map<String, String> fields = new HashMap<>();
        for (Matcher field = JSON_FIELD.matcher(line); field.find(); ) {
            fields.put(field.group(1), field.group(2) != null ? field.group(2) : field.group(3));
        }
        String scope = fields.containsKey("cpu")
                ? "CPU" + fields.get("cpu")
                : Stream.of("core", "die", "socket", "node", "thread")
                        .map(fields::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse("");
        String event = fields.get("event");
        return event == null
                ? null
                : new CounterLine(
                        decimal(fields.get("interval")),
                        scope,
                        decimal(fields.get("counter-value")),
                        text(fields.get("unit")),
                        event,
                        Measures.ratio(decimal(fields.get("pcnt-running")), 100.0),
                        text(fields.get("metric-unit")).startsWith("CPUs")
                                ? decimal(fields.get("metric-value"))
                                : null);
    }

    private static @Nullable Double decimal(@Nullable String text) {
        return text == null || text.isEmpty() || !Character.isDigit(text.charAt(0)) ? null : LocalNumbers.decimal(text);
    }

    private static String text(@Nullable String text) {
        return text == null ? "" : text;
    }

    /** The event without its core type and its modifiers, by its commonest name. */
    String name() {
        String plain = event.replaceFirst("^(?:cpu|cpu_core|cpu_atom|cpu_lowpower|armv\\w+)/([\\w.:-]+)/.*", "$1")
                .replaceFirst(":[ukhIGHpPSDWeb]+$", "");
        return switch (plain) {
            case "cpu-cycles", "cpu_cycles" -> "cycles";
            case "branch-instructions" -> "branches";
            case "cs" -> "context-switches";
            case "faults" -> "page-faults";
            default -> plain;
        };
    }

    /** Whether it counts one type of core of a hybrid CPU. */
    boolean isOfCoreType() {
        return event.startsWith("cpu_core/") || event.startsWith("cpu_atom/") || event.startsWith("cpu_lowpower/");
    }

    double share() {
        return countedShare == null ? 1 : countedShare;
    }

    /** {@code u} or {@code k} for a count of user or kernel mode alone; else empty. */
    String mode() {
        Matcher modifiers = Pattern.compile("[:/]([ukhIGHpPSDWeb]+)/?$").matcher(event);
        String letters = modifiers.find() ? modifiers.group(1) : "";
        return letters.contains("u") == letters.contains("k") ? "" : letters.contains("u") ? "u" : "k";
    }
}
