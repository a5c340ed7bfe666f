package dev.dwell.server.ingest;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import java.time.Clock;
import java.time.Duration;

/** The time for which data is taken and shown. */
public record Retention(Duration length, Clock clock) {
    private static final Duration MOST_AHEAD = Duration.ofDays(1);

    /** The earliest time that is kept. */
    public long cutoffMs() {
        return Math.max(0, clock.millis() - length.toMillis());
    }

    /** @param hint ends the message, for a sender that has a way round it */
    void check(long startNanos, long endNanos, String hint) {
        if (startNanos / 1_000_000 < cutoffMs()) {
            throw new BadInputException("the data is from " + Units.instant(startNanos)
                    + ", which is older than the server's retention of " + describe() + hint);
        }
        if (endNanos / 1_000_000 > clock.millis() + MOST_AHEAD.toMillis()) {
            throw new BadInputException("the data is from " + Units.instant(endNanos)
                    + ", more than a day ahead of the server's clock" + hint);
        }
    }

    private String describe() {
        return length.toDays() >= 2 ? length.toDays() + " days" : Units.duration((double) length.toNanos());
    }
}
