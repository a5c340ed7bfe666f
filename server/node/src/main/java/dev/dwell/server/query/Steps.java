package dev.dwell.server.query;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.query.Question;
import dev.dwell.server.source.StoreSource;
import dev.dwell.server.store.Selection;
import java.util.Arrays;

/** A time range cut into equal steps, of which the last may reach past its end. */
record Steps(long fromMs, long toMs, long stepMs) {
    private static final long HOUR_MS = 3_600_000;
    private static final int USUAL_COUNT = 240;
    private static final int MAX_COUNT = 10_000;
    private static final long[] ROUND_MS = {
        100, 250, 1_000, 2_000, 5_000, 10_000, 15_000, 30_000, 60_000, 120_000, 300_000, 600_000, 1_800_000, 3_600_000
    };

    /** By the question's {@code step}, or else round ones of at least the given length. */
    static Steps of(StoreSource source, Question question, long leastMs) {
        return of(source, question, leastMs, USUAL_COUNT);
    }

    static Steps of(StoreSource source, Question question, long leastMs, int most) {
        Selection range = source.ranges().fitted(question);
        if (question.get("step").isEmpty()) {
            long least = Math.max(leastMs, (range.toMs() - range.fromMs() - 1) / most);
            if (least > HOUR_MS || source.isHourly(question)) {
                return new Steps(range.fromMs() / HOUR_MS * HOUR_MS, range.toMs(), (least / HOUR_MS + 1) * HOUR_MS);
            }
            return new Steps(
                    range.fromMs(),
                    range.toMs(),
                    Arrays.stream(ROUND_MS)
                            .filter(step -> step >= least)
                            .findFirst()
                            .orElseThrow());
        }
        long stepMs = Units.parseDuration(question.get("step")) / 1_000_000;
        if (stepMs < 1 || (range.toMs() - range.fromMs()) / stepMs > MAX_COUNT) {
            throw new BadInputException(
                    "the step must be 1 ms or more, and cut the range into at most " + MAX_COUNT + " parts");
        }
        return new Steps(range.fromMs(), range.toMs(), stepMs);
    }

    int count() {
        return (int) ((toMs - fromMs + stepMs - 1) / stepMs);
    }

    int indexOf(long unixNanos) {
        return (int) ((unixNanos / 1_000_000 - fromMs) / stepMs);
    }
}
