package dev.dwell.formats.sar;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.resources.Usage;
import dev.dwell.formats.text.LogPrefix;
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
    private static final Pattern TIME = Pattern.compile(
            "\\s*(\\d\\d?)[:.](\\d\\d)[:.](\\d\\d)(?:\\s([AaPp])\\.?[Mm]\\.?)?(?: [A-Z]{3,4}T(?= ))?(\\s.*)");
    private static final Pattern CPUS = Pattern.compile("\\((\\d{1,5}) CPU\\)");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,20}(?:[.,]\\d{1,9})?");

    /** Headings of columns that name what a row is about. */
    private static final Set<String> KEYS =
            Set.of("CPU", "cpu", "DEV", "device", "IFACE", "TTY", "INTR", "FILESYSTEM", "MOUNTPOINT");

    public record Result(List<Usage> usage, List<Note> notes) {}

    private final Map<Long, SarInterval> intervals = new TreeMap<>();
    private final Set<Note> notes = new LinkedHashSet<>();
    /** By a table's heading, the time of its latest line, in seconds from the date. Each table runs through midnight by itself. */
    private final Map<List<String>, Long> clocks = new HashMap<>();

    private SarDate date = SarDate.UNKNOWN;
    private List<String> heading = List.of();
    private long previous;
    private long now;
    private int cpus;

    private SarReader() {}

    public static Result read(List<String> lines) {
        SarReader reader = new SarReader();
        LogPrefix.strip(lines, MARKER).stream()
                .filter(line -> line.length() < 2000)
                .forEach(reader::accept);
        List<Usage> usage = reader.intervals.values().stream()
                .map(interval -> interval.toUsage(reader.cpus))
                .filter(one -> one.amounts().size() + one.levels().size() > 1)
                .toList();
        if (usage.isEmpty()) {
            TextKind kind = TextKind.of(lines);
            throw kind == TextKind.SAR
                    ? new BadInputException("it has no whole interval of a table that Dwell reads; try 'sar -A'")
                    : kind.isNot(EXPECTED);
        }
        if (reader.cpus == 0) {
            reader.notes.add(new Note(
                    "cpus-unknown", "The output does not say how many CPUs there are, so the machine counts as one."));
        }
        return new Result(usage, List.copyOf(reader.notes));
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
            int hour = Integer.parseInt(time.group(1));
            hour = time.group(4) == null ? hour : hour % 12 + (time.group(4).equalsIgnoreCase("P") ? 12 : 0);
            timed(
                    hour * 3600L + Integer.parseInt(time.group(2)) * 60L + Integer.parseInt(time.group(3)),
                    words(time.group(5)));
        } else if (line.startsWith(" ") && !line.isBlank()) {
            // Other Unixes give the time only on an interval's first row.
            row(words(line));
        } else if (!line.isBlank()) {
            SarDate found = line.matches(SYSTEM + ".*") ? SarDate.find(line) : null;
            if (found != null) {
                date = found;
                clocks.clear();
            }
            heading = List.of();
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
            // NFS has a column of retransmissions too.
            if (column != key && NUMBER.matcher(words.get(column)).matches() && !heading.contains("call/s")) {
                interval.put(
                        heading.get(column),
                        device,
                        Double.parseDouble(words.get(column).replace(',', '.')));
            }
        }
    }
}
