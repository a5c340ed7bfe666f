package dev.dwell.formats.jfr;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.profile.WaitingForWork;
import java.util.ArrayList;
import java.util.List;

/** One signal's samples in one chunk, with what can only be settled at the chunk's end. */
final class SampleSink {
    private record Lost(int contextId, long samples, long unixNanos, long nominalPeriod) {}

    /** A sampler's periods are not exact. */
    private static final double MARGIN = 1.1;

    final ProfileBuilder profile;
    final List<Note> notes = new ArrayList<>();
    private final Signal signal;
    private final List<Lost> lost = new ArrayList<>();
    private long weight;
    private long count;
    private long biasedWeight;
    private boolean corrected;

    /** As {@link Sampler#scale}. */
    double scale = 1;

    SampleSink(Signal signal, ProfileBuilder profile) {
        this.signal = signal;
        this.profile = profile;
    }

    void add(int stack, int contextId, long sampleWeight, long samples, long unixNanos, boolean biased) {
        profile.add(stack, contextId, sampleWeight, samples, unixNanos);
        weight += sampleWeight;
        count += samples;
        biasedWeight += biased ? sampleWeight : 0;
    }

    void lose(int contextId, long samples, long unixNanos, long nominalPeriod) {
        lost.add(new Lost(contextId, samples, unixNanos, nominalPeriod));
    }

    void markCorrected() {
        corrected = true;
    }

    /** Lost samples have no period of their own. They add weight, but are not events of the signal. */
    void addLost(int stack) {
        for (Lost some : lost) {
            profile.add(
                    stack,
                    some.contextId,
                    (long) ((double) some.samples * (double) (count == 0 ? some.nominalPeriod : weight / count)),
                    0,
                    some.unixNanos);
        }
    }

    /** @param cpuCapacity the most CPU time that the machine had */
    Profile build(String engine, double cpuCapacity) {
        if (corrected) {
            notes.add(
                    new Note(
                            "first-allocation-samples",
                            "Each older thread's first allocation sample held bytes from before the recording, and was cut to the size of the thread's other samples."));
        }
        Profile built =
                signal.type().equals(Signal.LOCK) ? WaitingForWork.removeFrom(profile.build()) : profile.build();
        if (signal.type().equals(Signal.CPU)
                && built.totalWeight() > MARGIN * cpuCapacity
                && count >= Trust.FEW_SAMPLES) {
            scale = cpuCapacity / built.totalWeight();
            notes.add(new Note(
                    "cpu-impossible",
                    "The samples stood for more CPU time than the machine had, as when another sampler's timer fires them too."
                            + " The total is cut to all that it had, and may still be too high; shares hold."));
        }
        built = built.times(scale);
        long all = built.totalWeight();
        return built.with(Provenance.UNKNOWN
                .withEngine(engine)
                .withBias(signal.biased() ? all : Math.round(biasedWeight * scale), all)
                .withNotes(notes)
                .withNotes(built.provenance().notes()));
    }
}
