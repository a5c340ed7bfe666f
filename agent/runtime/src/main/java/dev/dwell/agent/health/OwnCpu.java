package dev.dwell.agent.health;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.jvm.Daemons;
import java.util.HashMap;
import java.util.Map;

/** The CPU time of the agent's own threads. What samplers and hooks take on the application's threads is not in it. */
public final class OwnCpu implements BatchPart {
    private Map<Long, Long> nanosByThread = new HashMap<>();
    private long totalNanos;

    /** Adds the total, and the share of one CPU since the last call. */
    @Override
    public void addTo(BatchDraft draft) {
        long intervalNanos = draft.batch.getEndUnixNanos() - draft.batch.getStartUnixNanos();
        Map<Long, Long> now = new HashMap<>();
        long used = 0;
        for (Thread thread : Daemons.own()) {
            long nanos = Daemons.cpuNanos(thread);
            if (nanos >= 0) {
                now.put(thread.getId(), nanos);
                used += nanos - nanosByThread.getOrDefault(thread.getId(), 0L);
            }
        }
        nanosByThread = now;
        totalNanos += used;
        if (!now.isEmpty() && intervalNanos > 0) {
            draft.status
                    .putGauges("cpu_seconds", totalNanos / 1e9)
                    .putGauges("cpu_cores", (double) used / intervalNanos);
        }
    }
}
