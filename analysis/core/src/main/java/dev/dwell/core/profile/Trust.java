package dev.dwell.core.profile;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far a profile can be trusted. Shares are of its total weight.
 *
 * @param coverage the share of the process's CPU time that the samples account for; null if that was not measured
 */
public record Trust(
        List<String> engines,
        @Nullable Double coverage,
        double lost,
        double failed,
        double truncated,
        double noStack,
        double biased) {
    /** With fewer samples than this, a share of 10% is uncertain by more than half of itself. */
    public static final int FEW_SAMPLES = 100;

    /** The code of the note that short events were not recorded. */
    public static final String THRESHOLD = "under-threshold";

    private static final double MATTERS = 0.01;
    private static final double ENOUGH_COVERAGE = 0.9;
    private static final double MUCH_BIAS = 0.1;

    /** A healthy service has about 1%. */
    private static final double MANY_BREAKS = 0.05;

    private static final Set<String> BREAKS = Set.of(
            "break_compiled",
            "break_deopt",
            "break_entry_frame",
            "break_interpreted",
            "break_not_walkable",
            "break_stack_range",
            "break_stub");

    public static Trust of(Profile profile) {
        Provenance source = profile.provenance();
        Stacks stacks = profile.stacks();
        List<Frame> marks = List.of(Frame.LOST, Frame.FAILED, Frame.TRUNCATED, Frame.NO_STACK);
        long[] weights = new long[marks.size()];
        int[] marked = stacks.nearest(frame -> marks.contains(frame) || isBreak(frame));
        for (int row = 0; row < profile.size(); row++) {
            int node = marked[profile.stack(row)];
            if (node != Stacks.ROOT) {
                Frame mark = stacks.frame(node);
                weights[marks.indexOf(isBreak(mark) ? Frame.TRUNCATED : mark)] += profile.weight(row);
            }
        }
        return new Trust(
                source.engines(),
                source.processCpuNanos() > 0 ? (double) source.coveredCpuNanos() / source.processCpuNanos() : null,
                profile.share(weights[0]),
                profile.share(weights[1]),
                profile.share(weights[2]),
                profile.share(weights[3]),
                source.weight() > 0 ? (double) source.biasedWeight() / source.weight() : 0);
    }

    /** async-profiler ends a stack that it cannot walk further with a frame that names the reason. */
    private static boolean isBreak(Frame frame) {
        return frame.kind() != Frame.Kind.JAVA && BREAKS.contains(frame.name());
    }

    /** What to call the samples of an event. async-profiler writes under the JDK's names, which stand for samplers with other faults. */
    public String sourceOf(String event) {
        if (event.startsWith("jdk.") && engines.equals(List.of("async-profiler"))) {
            return engines.get(0);
        }
        return engines.isEmpty() ? event : (event + " (" + String.join(", ", engines) + ")").strip();
    }

    /** Every note on a profile: its source's, and those that its samples call for. */
    public static List<Note> notesOn(Profile profile) {
        return of(profile).notes(profile);
    }

    /** For a level: its source's notes, and how rough it is. */
    public static List<Note> notesOnLevel(Profile profile) {
        List<Note> notes = new ArrayList<>(profile.provenance().notes());
        notes.addAll(roughness(profile));
        return notes;
    }

    /** Twice the standard error of a count. pprof does not say how many samples a row stands for. */
    private static List<Note> roughness(Profile profile) {
        long samples = profile.totalCount();
        String event = profile.signal().event();
        if (samples == 0 || !profile.signal().unit().equals(Units.BYTES) || !event.matches("(jdk|profiler)\\..*")) {
            return List.of();
        }
        return List.of(new Note(
                "rough-level",
                "The " + profile.signal().type()
                        + " profile is of one moment, and of what was allocated while it was sampled. It rests on "
                        + Units.count(samples) + (samples == 1 ? " sample" : " samples")
                        + ", so by chance alone its total may be off by "
                        + Math.min(100, Math.round(200 / Math.sqrt((double) samples))) + "%, and a line's by more."));
    }

    public List<Note> notes(Profile profile) {
        List<Note> notes = new ArrayList<>(profile.provenance().notes());
        if (lost > 0) {
            notes.add(new Note(
                    "samples-lost",
                    Units.percent(lost) + " of the total is samples that the sampler lost; they are under [lost]."));
        }
        if (failed >= MATTERS) {
            notes.add(
                    new Note(
                            "samples-failed",
                            Units.percent(failed)
                                    + " of the total is samples whose stack could not be walked, kept or named; they are under [failed]."));
        }
        double broken = truncated < MATTERS
                ? 0
                : profile.share(profile.holding(Trust::isBreak).totalWeight());
        if (broken >= MANY_BREAKS) {
            notes.add(
                    new Note(
                            "stacks-broken",
                            Units.percent(broken)
                                    + " of the total has stacks that async-profiler could not walk to their end, under frames named break_*, so callers' totals are too low."));
        }
        if (truncated - broken >= MATTERS) {
            notes.add(
                    new Note(
                            "stacks-truncated",
                            Units.percent(truncated - broken)
                                    + " of the total has its outer callers cut off, under [truncated], so callers' totals are too low. For JFR, record with -XX:FlightRecorderOptions:stackdepth=2048; for async-profiler, raise jstackdepth."));
        }
        if (noStack >= MATTERS) {
            notes.add(new Note(
                    "no-stack",
                    Units.percent(noStack) + " of the total was recorded without a stack; it is under [no stack]."));
        }
        if (biased >= MUCH_BIAS && biased < 1) {
            notes.add(
                    new Note(
                            "biased-samples",
                            Units.percent(biased)
                                    + " of the total was sampled at a safepoint or by a biased sampler, which can shift time to a nearby frame."));
        }
        if (coverage != null && coverage < ENOUGH_COVERAGE) {
            notes.add(new Note(
                    "low-coverage",
                    "The samples account for " + Units.percent(coverage) + " of the CPU time that the process used."));
        }
        long samples = profile.totalCount();
        if (profile.signal().isLevel()) {
            notes.addAll(roughness(profile));
        } else if (samples > 0 && samples < FEW_SAMPLES) {
            notes.add(new Note(
                    "few-samples",
                    "Only " + samples + (samples == 1 ? " sample" : " samples") + ": shares are rough."));
        }
        return List.copyOf(notes);
    }
}
