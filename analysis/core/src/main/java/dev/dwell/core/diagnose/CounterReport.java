package dev.dwell.core.diagnose;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.counters.CounterRun;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What {@code perf stat} counted, and what follows from it. */
public record CounterReport(List<CounterRun> runs, List<Finding> findings, List<Note> notes) {
    public CounterReport withNotes(List<Note> more) {
        return new CounterReport(
                runs, findings, Stream.concat(more.stream(), notes.stream()).toList());
    }

    public static CounterReport of(List<CounterRun> runs) {
        List<Finding> findings = new ArrayList<>();
        Set<Note> notes = new LinkedHashSet<>();
        for (int number = 0; number < runs.size(); number++) {
            CounterRun run = runs.get(number);
            for (Finding found : Diagnosis.of(Evidence.ofUsage(List.of()).measured(List.of(), List.of(run)))
                    .findings()) {
                findings.add(runs.size() > 1 ? found.with("run", number + 1) : found);
            }
            if (run.ipc() == null) {
                notes.add(
                        new Note(
                                "no-counters",
                                "Cycles and instructions were not counted, as on most virtual machines, so stalls cannot be measured. 'dwell use' and 'dwell record -e cpu,page-faults' work without them."));
            }
            if (run.countedShare() != null && run.countedShare() < 0.99) {
                notes.add(new Note(
                        "multiplexed",
                        "Counters took turns, one for only " + Units.percent(run.countedShare())
                                + " of the time; perf scaled them up, so ratios are estimates."));
            }
            if (run.systemWide()) {
                notes.add(
                        new Note(
                                "system-wide",
                                "Whole CPUs were counted, and their clock runs while they idle: the number of CPUs is not a measure of load."));
            } else if (run.cpusUtilized() == null && run.counters().get("task-clock") != null) {
                notes.add(
                        new Note(
                                "no-elapsed-time",
                                "The output does not give the elapsed time, so the CPUs used are unknown. A decimal comma cuts it from perf's CSV; run perf with LC_ALL=C."));
            }
        }
        return new CounterReport(runs, findings, List.copyOf(notes));
    }
}
