package dev.dwell.core.diagnose;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.request.Counted;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What the rules found, the most harmful first.
 *
 * @param summary how many findings there are, or what was checked without one
 * @param checked the kinds of data that there were to check
 */
public record Diagnosis(String summary, List<String> checked, List<Finding> findings, List<Note> notes) {
    /** At equal cost, a cause comes before the symptoms that it explains. */
    private static final List<Function<Evidence, List<Finding>>> RULES = List.of(
            DeadlockRule::check,
            MemoryRules::check,
            ResourceLimitRule::check,
            JitRules::fullCodeCache,
            CpuThrottledRule::check,
            SafepointRule::check,
            JitRules::deoptimization,
            RequestPathRules::logging,
            RequestPathRules::classLoading,
            ExceptionRule::check,
            AllocationRule::check,
            LockRule::check,
            EventLoopRule::check,
            RepeatedCallRule::check,
            SlowCallRule::check,
            StarvedPoolRule::check,
            PinnedRule::check,
            ForkJoinRule::check,
            CpuSaturatedRule::check,
            MemoryStallRule::check,
            HotSpotRule::check,
            GrowingBufferRule::check,
            BranchMissRule::check,
            RecordingRule::check);

    private static final String READINGS = "resource readings";
    private static final String REQUESTS = "requests";

    public Diagnosis withNotes(List<Note> more) {
        return new Diagnosis(
                summary,
                checked,
                findings,
                Stream.concat(notes.stream(), more.stream()).toList());
    }

    /** For a source that had nothing to check. */
    public static Diagnosis ofNothing(String reason) {
        return new Diagnosis("Nothing was checked: " + reason + ".", List.of(), List.of(), List.of());
    }

    public static Diagnosis of(Evidence evidence) {
        return of(evidence, List.of());
    }

    /** @param regressions what a comparison with the version before has found */
    public static Diagnosis of(Evidence evidence, List<Finding> regressions) {
        List<Finding> findings = Ranking.of(Stream.concat(
                        regressions.stream(), RULES.stream().flatMap(rule -> rule.apply(evidence).stream()))
                .toList());
        List<String> checked = checked(evidence);
        List<String> unseen = new ArrayList<>(List.of(Signal.CPU, Signal.ALLOC, Signal.LOCK, READINGS));
        unseen.removeAll(checked);
        List<Note> notes = new ArrayList<>();
        if (!unseen.isEmpty()) {
            notes.add(new Note("not-checked", "Not in the source, so not checked: " + String.join(", ", unseen) + "."));
        }
        evidence.profile(Signal.LOCK).provenance().notes().stream()
                .filter(note -> note.code().equals(Trust.THRESHOLD))
                .forEach(notes::add);
        Counted counted = evidence.counted();
        if (counted != null) {
            notes.addAll(counted.all() == 0 && !evidence.slow().isEmpty() ? List.of() : counted.notes());
        }
        String summary = !findings.isEmpty()
                ? Units.count(findings.size(), "finding")
                : checked.isEmpty()
                        ? "Nothing was checked: there are no samples, requests or readings in this time range."
                        : "Nothing stands out in what was checked: " + String.join(", ", checked) + ".";
        return new Diagnosis(summary, checked, findings, notes);
    }

    private static List<String> checked(Evidence evidence) {
        List<String> checked = new ArrayList<>();
        for (String type : List.of(Signal.CPU, Signal.ALLOC, Signal.LOCK, Signal.WALL, Signal.EXCEPTION, Signal.HEAP)) {
            Profile profile = evidence.profile(type);
            // A sampler that ran and saw nothing has checked that time.
            if (profile.size() > 0
                    || (!profile.signal().event().isEmpty()
                            && profile.provenance().durationNanos() > 0)) {
                checked.add(type);
            }
        }
        if (!evidence.requestNanos().isEmpty() || !evidence.slow().isEmpty()) {
            checked.add(REQUESTS);
        }
        if (evidence.measures().level("cpu.limit") != null) {
            checked.add(READINGS);
        } else if (evidence.measures().total("gc.pause.nanos") != null) {
            checked.add("collections");
        }
        return checked;
    }
}
