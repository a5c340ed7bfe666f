package dev.dwell.formats.perfstat;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.counters.CounterRun;
import dev.dwell.core.resources.Measures;
import dev.dwell.formats.text.LocalNumbers;
import dev.dwell.formats.text.LogPrefix;
import dev.dwell.formats.text.SkippedLines;
import dev.dwell.formats.text.TextKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads every run in some output of {@code perf stat}. A run's intervals, CPUs and core types are added up. */
public final class PerfStatReader {
    public static final String EXPECTED = "the output of perf stat";

    private static final Pattern MARKER = Pattern.compile(
            "# started on|Performance counter stats|\\{\"(?:counter-value|interval|cpu)\"|(?<= )\"?[\\d.,]{1,30}\"?[,;][ \"]?msec\"?[,;]");
    private static final Pattern TITLE = Pattern.compile("Performance counter stats for (?:'(.*)'|(.*?)).{0,20}:");
    private static final Pattern ELAPSED =
            Pattern.compile("\\s*(" + LocalNumbers.PATTERN + ")(?: \\+- \\S+)? seconds time elapsed.*");

    /** An event's name between a unit and a time. Were such a line passed over, its counter would seem not to be counted. */
    private static final Pattern CSV_COUNTER = Pattern.compile(
            "[,;][ \"a-zA-Z]{0,8}[,;][ \"]{0,2}(?:task-clock|cycles|instructions|branches|branch-misses|cache-references|cache-misses)[ \"]{0,2}[,;][ \"]{0,2}\\d");

    /** A blank line, a comment, or a further metric of the counter before. */
    private static final Pattern NO_COUNT = Pattern.compile(
            "[\\s\\d.,]*+(?:(?:CPU\\d+|Topdown\\w+|TopDown\\w+)\\s*+)?(?:#.*)?|.*(?:,,,|;;;|\\t\\t\\t).*|\\{.*\"metric-value\".*");

    private final List<CounterRun> runs = new ArrayList<>();
    private final List<CounterLine> counted = new ArrayList<>();
    private final SkippedLines skipped = new SkippedLines();
    private int number;
    private String title = "";
    private @Nullable Double elapsed;

    private PerfStatReader() {}

    public static List<CounterRun> read(List<String> lines) {
        return read(lines, new ArrayList<>());
    }

    /** @param notes gains one on the lines that were not understood */
    public static List<CounterRun> read(List<String> lines, List<Note> notes) {
        PerfStatReader reader = new PerfStatReader();
        for (String line : LogPrefix.strip(lines, MARKER)) {
            reader.number++;
            reader.accept(line.length() < 10_000 ? line : "?");
        }
        notes.addAll(reader.skipped.notes("a counter"));
        reader.finishRun();
        TextKind kind = TextKind.of(lines);
        // "3 apples" has the form of a counter, so plain output needs its heading or an event that is known.
        if (reader.runs.stream()
                .noneMatch(run -> kind == TextKind.PERF_STAT
                        || !Collections.disjoint(
                                run.counters().keySet(),
                                List.of(
                                        "cycles",
                                        "task-clock",
                                        "cpu-clock",
                                        "instructions",
                                        "page-faults",
                                        "cache-misses")))) {
            throw kind == TextKind.PERF_STAT
                    ? new BadInputException("it has no counters; perf may have failed, or the text is cut")
                    : kind.isNot(EXPECTED);
        }
        return reader.runs;
    }

    private void accept(String line) {
        Matcher heading = TITLE.matcher(line);
        Matcher time = ELAPSED.matcher(line);
        if (heading.find()) {
            finishRun();
            title = line.substring(heading.start() + "Performance counter stats for ".length(), line.lastIndexOf(':'));
        } else if (line.startsWith("# started on")) {
            finishRun();
        } else if (time.matches()) {
            elapsed = LocalNumbers.decimal(time.group(1));
            skipped.confirm();
            finishRun();
        } else {
            CounterLine counter = CounterLine.parse(line);
            if (counter == null && CSV_COUNTER.matcher(line).find()) {
                throw new BadInputException("a counter is not as perf writes it: " + line.strip());
            }
            if (counter != null && title.isEmpty() && startsAgain(counter)) {
                finishRun();
            }
            if (counter != null) {
                counted.add(counter);
                skipped.confirm();
            } else if (!(title.isEmpty() && counted.isEmpty())
                    && !NO_COUNT.matcher(line).matches()) {
                skipped.suspect(number);
            }
        }
    }

    /** Appended CSV has no heading: a new run shows as time going back, or as the first counter coming again. */
    private boolean startsAgain(CounterLine counter) {
        if (counted.isEmpty()) {
            return false;
        }
        CounterLine first = counted.get(0);
        return counter.seconds() == null
                ? first.event().equals(counter.event()) && first.scope().equals(counter.scope())
                : counter.seconds()
                        < Measures.orZero(counted.get(counted.size() - 1).seconds());
    }

    private void finishRun() {
        if (!counted.isEmpty()) {
            runs.add(run());
        }
        counted.clear();
        skipped.forgetSuspects();
        title = "";
        elapsed = null;
    }

    private CounterRun run() {
        Map<String, Map<String, Double>> byMode = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        boolean intervals = counted.get(0).seconds() != null;
        boolean systemWide = title.contains("system wide")
                || title.contains("CPU(s)")
                || counted.get(0).scope().matches("CPU\\d+|[SN]\\d.*");
        Double leastCounted = null;
        Function<CounterLine, String> counter =
                line -> line.seconds() + line.scope() + " " + line.name() + " " + line.mode();
        Map<String, Double> onAnyCore = counted.stream()
                .filter(line -> line.isOfCoreType() && line.value() != null)
                .collect(Collectors.groupingBy(counter, Collectors.summingDouble(CounterLine::share)));
        for (CounterLine line : counted) {
            Map<String, Double> modes = byMode.computeIfAbsent(line.name(), name -> new HashMap<>());
            // An event may be asked for in two groups, and --summary repeats the intervals' sum.
            if (line.value() != null
                    && intervals == (line.seconds() != null)
                    && seen.add(line.seconds() + line.scope() + " " + line.event())) {
                boolean nanos = line.name().endsWith("-clock") && !line.unit().equalsIgnoreCase("msec");
                // perf scales each core type's count up to the whole time, as if the program had never left that type.
                // Core types that counted side by side, as they do for a whole machine, simply add up.
                double inTurns = onAnyCore.getOrDefault(counter.apply(line), 0.0);
                double share =
                        line.isOfCoreType() && !systemWide && inTurns <= 1.02 ? Math.min(1, inTurns) : line.share();
                double value = share > 0 ? line.value() * (line.share() / share) : line.value();
                modes.merge(line.mode(), nanos ? value / 1e6 : value, Double::sum);
                leastCounted = leastCounted == null ? share : Math.min(leastCounted, share);
            }
        }
        Map<String, @Nullable Double> counters = new LinkedHashMap<>();
        byMode.forEach((name, modes) -> counters.put(
                name,
                modes.containsKey("")
                        ? modes.get("")
                        : modes.values().stream().reduce(Double::sum).orElse(null)));
        Double seconds = intervals
                ? counted.stream()
                        .map(CounterLine::seconds)
                        .filter(Objects::nonNull)
                        .max(Double::compare)
                        .orElse(null)
                : elapsed != null ? elapsed : Measures.ratio(counters.get("duration_time"), 1e9);
        Double statedCpus = counted.stream()
                .map(CounterLine::cpusUtilized)
                .filter(Objects::nonNull)
                .reduce(Double::sum)
                .orElse(null);

        return CounterRun.of(title, counters, seconds, statedCpus, leastCounted, systemWide);
    }
}
