package dev.dwell.formats.sar;

import dev.dwell.core.Note;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The date in sar's first line, which is in the writer's locale and has no time zone. */
record SarDate(LocalDate day, Note note) {
    private static final Pattern DATE = Pattern.compile("(?<=\\s)(\\d{1,4})([./-])(\\d\\d?)\\2(\\d{2,4})(?=\\s|$)");

    static final SarDate UNKNOWN = new SarDate(
            LocalDate.EPOCH.plusDays(1),
            new Note("date-assumed", "The output has no date, so its times are taken as UTC on 1970-01-02."));

    /** Null if the line has no date. Slashes are read month first, unless that cannot be. */
    static @Nullable SarDate find(String line) {
        Matcher date = DATE.matcher(line.replaceFirst("(\\d{4})[年년] ?(\\d\\d?)[月월] ?(\\d\\d?)[日일]", "$1-$2-$3"));
        if (!date.find()) {
            return null;
        }
        int first = Integer.parseInt(date.group(1));
        int second = Integer.parseInt(date.group(3));
        int third = Integer.parseInt(date.group(4));
        int year = third < 100 ? 2000 + third : third;
        try {
            LocalDate day = date.group(1).length() == 4
                    ? LocalDate.of(first, second, third)
                    : date.group(2).equals("/") && first <= 12
                            ? LocalDate.of(year, first, second)
                            : LocalDate.of(year, second, first);
            return day.getYear() < 1970 || day.getYear() > 2200
                    ? null
                    : new SarDate(
                            day,
                            new Note(
                                    "date-assumed",
                                    "The date " + date.group() + " is taken as " + day + ", and times as UTC."));
        } catch (DateTimeException notADate) {
            return null;
        }
    }
}
