package dev.dwell.cli.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.counters.CounterRun;
import dev.dwell.formats.perfstat.PerfStatReader;
import dev.dwell.formats.text.TextKind;
import java.io.IOException;
import java.util.List;

/** Runs {@code perf stat} on a process. */
final class PerfStat {
    private static final String EVENTS =
            "task-clock,context-switches,cpu-migrations,page-faults,cycles,instructions,branches,branch-misses,cache-references,cache-misses";

    private PerfStat() {}

    static CounterRun count(LiveProcess process, long nanos) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                        "perf",
                        "stat",
                        "-e",
                        EVENTS,
                        "-p",
                        Long.toString(process.pid()),
                        "--",
                        "sleep",
                        Units.fixed(nanos / 1e9, 3))
                .redirectErrorStream(true);
        builder.environment().put("LC_ALL", "C");
        Process perf;
        try {
            perf = builder.start();
        } catch (IOException e) {
            throw new BadInputException(
                    "perf is not installed (Debian: linux-perf; Ubuntu: linux-tools-generic); 'dwell use "
                            + process.pid() + "' works without it",
                    e);
        }
        List<String> lines =
                new String(perf.getInputStream().readAllBytes(), UTF_8).lines().toList();
        if (perf.waitFor() != 0 || TextKind.of(lines) != TextKind.PERF_STAT) {
            String said = lines.stream()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty() && !line.equals("Error:"))
                    .findFirst()
                    .orElse("it gave no reason");
            boolean forbidden = lines.stream().anyMatch(line -> line.contains("perf_event_paranoid"));
            throw new BadInputException("perf stat failed: "
                    + (forbidden
                            ? "this user may not count that process; run as root, or lower kernel.perf_event_paranoid"
                            : said));
        }
        return PerfStatReader.read(lines)
                .get(0)
                .limitedTo(process.resources().read((id, name) -> "").levels().get("cpu.limit"));
    }
}
