package dev.dwell.agent.sample;

import dev.dwell.agent.request.Ticker;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** Writes an empty JFR event now and then, and remembers when, so that JFR's clock can be laid beside the ticker. */
final class ClockMarks {
    static final String EVENT = "dwell.ClockMark";

    private static final long EVERY_NANOS = 200_000_000;
    private static final long SHARP_NANOS = 10_000;
    private static final int ATTEMPTS = 5;

    /** The marks of this interval, oldest first. */
    private final Deque<Long> tickers = new ArrayDeque<>();

    private List<Long> ofLastInterval = List.of();
    private long last;
    private double rate = 1;

    void markIfDue() {
        if (Ticker.now() - last >= EVERY_NANOS) {
            mark();
        }
    }

    /** A mark is worthless if the thread lost its CPU between reading the two clocks, so it tries again. */
    void mark() {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Mark mark = new Mark();
            long before = Ticker.now();
            mark.begin();
            last = Ticker.now();
            if (last - before <= SHARP_NANOS && mark.isEnabled()) {
                mark.commit();
                tickers.add(before + (last - before) / 2);
                return;
            }
        }
    }

    /** Writes the interval's last mark. */
    void cut() {
        mark();
        ofLastInterval = List.copyOf(tickers);
        tickers.clear();
    }

    /** Marks come back in the order of their writing; the newest may have come after the recording's end. */
    void setClock(Recorded recorded) {
        Collections.sort(recorded.marks);
        for (int i = 0; i < recorded.marks.size() && recorded.marks.size() <= ofLastInterval.size(); i++) {
            recorded.clock.match(recorded.marks.get(i), ofLastInterval.get(i));
        }
        rate = recorded.clock.measureRate(rate);
    }

    @Name(EVENT)
    @StackTrace(false)
    static final class Mark extends Event {}
}
