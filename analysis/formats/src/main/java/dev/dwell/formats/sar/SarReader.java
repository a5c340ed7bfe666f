package dev.dwell.formats.sar;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.resources.Usage;
import dev.dwell.formats.text.LogPrefix;
import dev.dwell.formats.text.SkippedLines;
import dev.dwell.formats.text.TextKind;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads sar's tables by their headings. Its own averages are passed over, since a range may need only some intervals. */
public final class SarReader {
    public static final String EXPECTED = "the output of sar";

    private static final int DAY = 86_400;
    private static final int MAX_INTERVALS = 200_000;
    private static final String SYSTEM = "(?:Linux|HP-UX|SunOS|AIX) \\S";
    private static final Pattern MARKER = Pattern.compile(SYSTEM + "|\\d\\d:\\d\\d:\\d\\d(?: [AP]M)? +(?:CPU +)?%u");
    /** Chinese, Japanese and Korean put a word after each number, and may put the half of the day first. */
    private static final Pattern TIME = Pattern.compile(
            "\\s*(?:(?<early>[上下]午|午[前後]|오[전후]) ?)?(?<hour>\\d\\d?)[:.時时시] ?(?<minute>\\d\\d)[:.分분] ?(?<second>\\d\\d)[秒초]?"
                    + "(?:\\s(?<late>[AaPp]\\.?[Mm]\\.?|[上下]午|午[前後]|오[전후]))?(?: [A-Z]{3,4}T(?= ))?(?<rest>\\s.*)");

    private static final Pattern AFTERNOON = Pattern.compile("[Pp下後후]");
    private static final Pattern CPUS = Pattern.compile("\\((\\d{1,5}) CPU\\)");
    /** With -h, a number has its unit. */
    private static final Pattern NUMBER = Pattern.compile("(-?\\d{1,20}(?:[.,]\\d{1,9})?)([%BkMGTP]?)");

    /** Headings of columns that name what a row is about. */
    private static final Set<String> KEYS =
            Set.of("CPU", "cpu", "DEV", "device", "IFACE", "TTY", "INTR", "FILESYSTEM", "MOUNTPOINT");

    public record Result(List<Usage> usage, List<Note> notes) {}

    private final Map<Long, SarInterval> intervals = new TreeMap<>();
    private final Set<Note> notes = new LinkedHashSet<>();
    /** By a table's heading, the time of its latest line, in seconds from the date. Each table runs through midnight by itself. */
    private final Map<List<String>, Long> clocks = new HashMap<>();

    private final SkippedLines skipped = new SkippedLines();
    private SarDate date = SarDate.UNKNOWN;
    private List<String> heading = List.of();
    private long previous;
    private long now;
    private int cpus;
    private int number;

    private SarReader() {}

    public static Result read(List<String> lines) {
        SarReader reader = new SarReader();
        for (String line : LogPrefix.strip(lines, MARKER)) {
            reader.number++;
            reader.accept(line.length() < 2000 ? line.replace('\u00a0', ' ').replace("`", "") : "?");
        }
        List<Usage> usage = reader.intervals.values().stream()
                .map(interval -> interval.toUsage(reader.cpus))
                .filter(one -> one.amounts().size() + one.levels().size() > 1)
                .toList();
        if (usage.isEmpty()) {
            TextKind kind = TextKind.of(lines);
            throw kind == TextKind.SAR ? new BadInputException(reader.whyEmpty()) : kind.isNot(EXPECTED);
        }
        if (reader.cpus == 0) {
            reader.notes.add(new Note(
                    "cpus-unknown", "The output does not say how many CPUs there are, so the machine counts as one."));
        }
        reader.notes.addAll(reader.skipped.notes("a row that fits its table's heading"));
        return new Result(usage, List.copyOf(reader.notes));
    }

    private String whyEmpty() {
        if (clocks.isEmpty()) {
            return "none of its lines begins with a time of day that Dwell reads; run sar with LC_ALL=C";
        }
        if (skipped.count() > 0) {
            return "its rows do not fit their headings; long lines may have been wrapped";
        }
        return intervals.isEmpty()
                ? "it has no whole interval for the machine as a whole; a heading and a later row make one"
                : "none of its tables is of CPU, memory, disks or the network; try 'sar -A'";
    }

    private void accept(String line) {
        Matcher count = CPUS.matcher(line);
        cpus = count.find() ? Integer.parseInt(count.group(1)) : cpus;
        Matcher time = TIME.matcher(line);
        if (line.contains("RESTART") || line.contains("restarts")) {
            notes.add(new Note(
                    "restarted", "The machine restarted within the output; the time that it was down is left out."));
            heading = List.of();
        } else if (time.matches()) {
            int hour = Integer.parseInt(time.group("hour"));
            String half = time.group(time.group("early") == null ? "late" : "early");
            hour = half == null ? hour : hour % 12 + (AFTERNOON.matcher(half).find() ? 12 : 0);
            timed(
                    hour * 3600L
                            + Integer.parseInt(time.group("minute")) * 60L
                            + Integer.parseInt(time.group("second")),
                    words(time.group("rest")));
        } else if (!line.isBlank()) {
            untimed(line);
        }
    }

    private void untimed(String line) {
        List<String> words = words(line);
        SarDate found = line.strip().matches(SYSTEM + ".*") ? SarDate.find(line) : null;
        if (found != null) {
            date = found;
            clocks.clear();
        }
        if (found != null || words.get(0).matches("\\D+[:：]|Average")) {
            heading = List.of();
            skipped.forgetSuspects();
        } else if (line.startsWith(" ") && words.size() == heading.size()) {
            // Other Unixes give the time only on an interval's first row.
            row(words);
        } else if (!heading.isEmpty()) {
            skipped.suspect(number);
        }
    }

    private static List<String> words(String text) {
        return List.of(text.strip().split("\\s+"));
    }

    private void timed(long secondOfDay, List<String> words) {
        boolean isHeading = words.stream().noneMatch(NUMBER.asMatchPredicate());
        heading = isHeading ? words : heading;
        long latest = clocks.getOrDefault(heading, 0L);
        long time = latest / DAY * DAY + secondOfDay;
        time += time < latest - DAY / 2 ? DAY : 0;
        clocks.put(heading, time);
        if (isHeading || time != now) {
            previous = isHeading ? time : now;
            now = time;
        }
        if (!isHeading) {
            row(words);
        }
    }

    private void row(List<String> words) {
        skipped.confirm();
        if (words.size() != heading.size()) {
            skipped.add(number);
        }
        if (words.size() != heading.size() || now <= previous) {
            return;
        }
        int key = IntStream.range(0, heading.size())
                .filter(column -> KEYS.contains(heading.get(column)))
                .findFirst()
                .orElse(-1);
        String device =
                key < 0 || words.get(key).equals("all") || words.get(key).equals("system") ? "" : words.get(key);
        if (!device.isEmpty() && !List.of("DEV", "device", "IFACE").contains(heading.get(key))) {
            return;
        }
        long end = date.day().toEpochDay() * DAY + now;
        SarInterval interval = intervals.computeIfAbsent(end, added -> new SarInterval(end, now - previous));
        if (intervals.size() > MAX_INTERVALS) {
            throw new BadInputException("it has more than " + Units.count(MAX_INTERVALS) + " intervals");
        }
        notes.add(date.note());
        for (int column = 0; column < words.size(); column++) {
            Matcher value = NUMBER.matcher(words.get(column));
            // NFS has a column of retransmissions too.
            if (column != key && value.matches() && !heading.contains("call/s")) {
                // The columns that have sizes are in kilobytes.
                int step = value.group(2).isEmpty() || value.group(2).equals("%")
                        ? 0
                        : "BkMGTP".indexOf(value.group(2)) - 1;
                interval.put(
                        heading.get(column),
                        device,
                        Double.parseDouble(value.group(1).replace(',', '.')) * Math.pow(1024, step));
            }
        }
    }
}
