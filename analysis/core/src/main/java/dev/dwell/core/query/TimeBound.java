package dev.dwell.core.query;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;

/** One end of a time range: a moment, or an offset from the start of whatever is being read. */
public record TimeBound(long nanos, boolean fromStart) {
    /** Reads RFC 3339, epoch milliseconds, {@code now}, {@code now-1h} or {@code +30s}. */
    public static TimeBound parse(String text, Clock clock) {
        try {
            // A plus sign that was not escaped in a URL arrives as a space.
            String time = text.replace(' ', '+');
            if (time.startsWith("+")) {
                return new TimeBound(Units.parseDuration(time.substring(1)), true);
            }
            if (time.equals("now")) {
                return at(clock.instant());
            }
            if (time.startsWith("now-") || time.startsWith("now+")) {
                long offset = Units.parseDuration(time.substring(4));
                return at(clock.instant().plusNanos(time.charAt(3) == '-' ? -offset : offset));
            }
            return at(
                    time.matches("\\d+")
                            ? Instant.ofEpochMilli(Long.parseLong(time))
                            : OffsetDateTime.parse(time).toInstant());
        } catch (DateTimeException | ArithmeticException | NumberFormatException | BadInputException e) {
            throw new BadInputException(
                    "'" + text + "' is not a time such as 2026-01-31T12:00:00Z, epoch milliseconds, now-1h or +30s", e);
        }
    }

    public static TimeBound at(Instant moment) {
        return new TimeBound(
                Math.addExact(Math.multiplyExact(moment.getEpochSecond(), 1_000_000_000L), moment.getNano()), false);
    }

    /** Unix nanoseconds, for a source that starts at the given time. */
    public long resolve(long startNanos) {
        return !fromStart ? nanos : startNanos > Long.MAX_VALUE - nanos ? Long.MAX_VALUE : startNanos + nanos;
    }
}
