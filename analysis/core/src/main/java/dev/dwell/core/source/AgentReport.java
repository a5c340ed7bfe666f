package dev.dwell.core.source;

import dev.dwell.core.Note;
import dev.dwell.core.request.HookReport;
import java.util.List;
import java.util.Map;

/**
 * What an agent says about itself and its process. A text is empty where there is no such thing.
 *
 * @param pid 0 from an agent that does not tell, like {@code startedMs}
 * @param dropped totals since the agent started, by what was dropped
 * @param metrics by the names that {@code /metrics} gives them
 */
public record AgentReport(
        String host,
        String pod,
        String container,
        long pid,
        long startedMs,
        String version,
        String javaVersion,
        String engine,
        long cpuIntervalNanos,
        Map<String, Long> dropped,
        Map<String, Double> metrics,
        List<Note> notes,
        HookReport hooks) {}
