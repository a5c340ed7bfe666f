package dev.dwell.core.diagnose;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.request.Counted;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the rules found, the most urgent first. */
public record Diagnosis(List<Finding> findings, List<Note> notes) {
    /** Within one severity, a cause comes before the symptoms that it explains. */
    private static final List<Function<Evidence, List<Finding>>> RULES = List.of(
            DeadlockRule::check,
            MemoryRules::check,
            CpuThrottledRule::check,
            AllocationRule::check,
            LockRule::check,
            EventLoopRule::check,
            RepeatedCallRule::check,
            SlowCallRule::check,
            StarvedPoolRule::check,
            PinnedRule::check,
            ExceptionRule::check,
            ForkJoinRule::check,
            CpuSaturatedRule::check,
            MemoryStallRule::check,
            HotSpotRule::check,
            GrowingBufferRule::check,
            ResourceLimitRule::check,
            BranchMissRule::check,
            RecordingRule::check);

    public Diagnosis withNotes(List<Note> more) {
        return new Diagnosis(
                findings, Stream.concat(notes.stream(), more.stream()).toList());
    }

    public static Diagnosis of(Evidence evidence) {
        List<Finding> findings = RULES.stream()
                .flatMap(rule -> rule.apply(evidence).stream())
                .sorted(Comparator.comparing(Finding::severity))
                .collect(Collectors.toCollection(ArrayList::new));
        if (findings.stream().anyMatch(MemoryRules::explainsPauses)) {
            findings.removeIf(finding -> finding.code().equals(AllocationRule.CODE));
        }
        List<String> unseen = new ArrayList<>(List.of(Signal.CPU, Signal.ALLOC, Signal.LOCK));
        unseen.removeIf(type -> !evidence.profile(type).signal().event().isEmpty());
        if (evidence.measures().level("cpu.limit") == null) {
            unseen.add("resource readings");
        }
        List<Note> notes = new ArrayList<>();
        if (!unseen.isEmpty()) {
            notes.add(new Note("not-checked", "Not in the source, so not checked: " + String.join(", ", unseen) + "."));
        }
        Counted counted = evidence.counted();
        if (counted != null) {
            notes.addAll(counted.all() == 0 && !evidence.slow().isEmpty() ? List.of() : counted.notes());
        }
        return new Diagnosis(findings, notes);
    }
}
