package dev.dwell.formats.jfr;

import dev.dwell.core.profile.Context;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known about some JFR from outside it.
 *
 * @param beginsRecording no earlier chunk holds its threads' first allocation samples
 * @param fromAgent Dwell's agent wrote it, and adds its own notes
 * @param cpuIntervalNanos the period of CPU samples that do not state theirs; 0 if unknown
 * @param spanNames by the keys that Pyroscope's agent writes in its samples
 * @param intervalsByThread by type and Java thread id, the measured interval between samples, in place of the one that was set
 */
public record JfrHints(
        boolean beginsRecording,
        boolean fromAgent,
        long cpuIntervalNanos,
        @Nullable Requests requests,
        Memory memory,
        Map<Long, String> spanNames,
        Map<String, Map<Long, Long>> intervalsByThread) {

    /**
     * @param oldestAgeNanos with {@code youngestAgeNanos}, the ages of the live objects that count; 0 if unknown
     * @param intervalBytes the measured interval at which the live objects were sampled; 0 if unknown
     * @param humongousRegionBytes the size of G1's regions, if objects too large for them made it collect; else 0
     */
    public record Memory(long oldestAgeNanos, long youngestAgeNanos, long intervalBytes, long humongousRegionBytes) {}

    public JfrHints(boolean beginsRecording, boolean fromAgent, long cpuIntervalNanos, @Nullable Requests requests) {
        this(beginsRecording, fromAgent, cpuIntervalNanos, requests, new Memory(0, 0, 0, 0), Map.of(), Map.of());
    }

    public static final JfrHints FILE = new JfrHints(true, false, 0, null);

    /** Ties samples to requests. Called from several threads. */
    public interface Requests {
        /**
         * A number for the request that a sample belongs to, or -1.
         *
         * @param contextId the event's field of that name, which Pyroscope's agent writes; else 0
         */
        int find(long javaThreadId, long unixNanos, long contextId);

        Context attach(Context context, int request);
    }
}
