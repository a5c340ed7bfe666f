package dev.dwell.host;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The measures at one moment. Counters only rise, so two readings give what accrued between them. */
public final class Reading {
    private final long nanoTime;
    private final Map<String, Double> counters = new TreeMap<>();
    private final Map<String, Double> levels = new TreeMap<>();
    private final Map<String, String> unavailable = new TreeMap<>();

    /** One attempt to add some measures. */
    public interface Source {
        void read() throws IOException;
    }

    public Reading(long nanoTime) {
        this.nanoTime = nanoTime;
    }

    public void count(String measure, double total) {
        counters.merge(measure, total, Double::sum);
    }

    public void level(String measure, double value) {
        levels.put(measure, value);
    }

    /** Runs a source. If it fails, the measure is unavailable, and the reason is kept. */
    public void attempt(String measure, Source source) {
        try {
            source.read();
        } catch (IOException e) {
            unavailable.put(measure, String.valueOf(e.getMessage()));
        } catch (NumberFormatException | IndexOutOfBoundsException | BufferUnderflowException e) {
            unavailable.put(measure, "its file has an unexpected form");
        }
    }

    public long nanosSince(Reading earlier) {
        return nanoTime - earlier.nanoTime;
    }

    /** A counter that is new, or that was reset, has no amount. */
    public Map<String, Double> amountsSince(Reading earlier) {
        Map<String, Double> amounts = new TreeMap<>();
        counters.forEach((measure, total) -> {
            Double before = earlier.counters.get(measure);
            if (before != null && total >= before) {
                amounts.put(measure, total - before);
            }
        });
        return amounts;
    }

    /** Starts, at zero, a counter that a later reading will have. */
    void begin(String measure) {
        counters.putIfAbsent(measure, 0.0);
    }

    public Map<String, Double> levels() {
        return Collections.unmodifiableMap(levels);
    }

    public Map<String, String> unavailable() {
        return Collections.unmodifiableMap(unavailable);
    }
}
