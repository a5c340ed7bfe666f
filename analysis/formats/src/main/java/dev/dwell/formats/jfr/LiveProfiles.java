package dev.dwell.formats.jfr;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.memory.Ages;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.TimeRange;
import dev.dwell.formats.jfr.ChunkMemory.Sample;
import dev.dwell.jfr.FreedAddresses;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;

/** Follows a recording's samples of live memory from chunk to chunk, and makes profiles of the last moment in the range. */
final class LiveProfiles {
    /** The events of one dump of JFR's lie no further apart than this. */
    private static final long DUMP_NANOS = 1_000_000;

    /** async-profiler follows 1,024 objects. With about that many, it has stopped taking more. */
    private static final int CROWDED = 950;

    private static final Note UNCONFIRMED = new Note(
            "heap-unconfirmed",
            "The recording shows no collection of the old generation since most of these objects were allocated, so some may be garbage.");

    private final TimeRange range;
    private final JfrHints hints;
    private final boolean timed;
    private final List<ChunkMemory.Block> unfreed = new ArrayList<>();
    private final List<Sample> humongous = new ArrayList<>();
    private List<Sample> live = List.of();
    private List<Sample> old = List.of();
    private String writer = "";
    private boolean mallocs;
    private boolean frees;
    private long startNanos = Long.MAX_VALUE;
    private long endNanos;

    LiveProfiles(TimeRange range, JfrHints hints, boolean timed) {
        this.range = range;
        this.hints = hints;
        this.timed = timed;
    }

    static Signal signal(String type, String event) {
        return new Signal(type, type.equals(Signal.HEAP_PATHS) ? Units.COUNT : Units.BYTES, event);
    }

    void add(ChunkMemory chunk) {
        writer = chunk.writer;
        startNanos = Math.min(startNanos, chunk.header.startNanos());
        mallocs |= chunk.present.contains(FreedAddresses.MALLOC);
        frees |= chunk.present.contains(FreedAddresses.FREE);
        FreedAddresses freed = chunk.freed;
        if (chunk.header.startNanos() < range.to()) {
            endNanos = Math.max(endNanos, chunk.header.endNanos());
            unfreed.removeIf(block -> freed != null && freed.frees(block.address(), Long.MIN_VALUE));
            unfreed.addAll(chunk.unfreed);
        }
        humongous.addAll(inRange(chunk.humongous));
        live = inRange(chunk.live).isEmpty() ? live : inRange(chunk.live);
        List<Sample> dumps = inRange(chunk.old);
        long last = dumps.stream().mapToLong(Sample::nanos).max().orElse(0);
        old = dumps.isEmpty()
                ? old
                : dumps.stream()
                        .filter(sample -> sample.nanos() > last - DUMP_NANOS)
                        .toList();
    }

    private List<Sample> inRange(List<Sample> samples) {
        return samples.stream().filter(sample -> range.contains(sample.nanos())).toList();
    }

    List<Profile> build(GcHistory collections) {
        List<Profile> profiles = new ArrayList<>();
        if (!live.isEmpty()) {
            profiles.add(ofLiveObjects(collections));
        }
        if (!old.isEmpty()) {
            profiles.addAll(ofOldObjects(collections));
        }
        // Without any free, it was recorded with "nofree". The agent sends only what was not freed.
        if (mallocs && (frees || hints.fromAgent()) && endNanos >= range.from()) {
            long until = Math.min(endNanos, range.to() - 1);
            // The newest have had no time to be freed.
            long newest = until - (until - startNanos) / 10;
            List<Sample> kept = unfreed.stream().map(ChunkMemory.Block::sample).toList();
            profiles.add(
                    aged(signal(Signal.NATIVE, FreedAddresses.MALLOC), kept, startNanos, newest, until, Sample::bytes));
        }
        if (!humongous.isEmpty()) {
            profiles.add(profile(
                    signal(Signal.HUMONGOUS, "jdk.ObjectAllocationOutsideTLAB"),
                    humongous,
                    sample -> context(sample, "", sample.objectClass()),
                    Sample::bytes,
                    Sample::nanos));
        }
        return profiles;
    }

    private Profile ofLiveObjects(GcHistory collections) {
        long written = live.get(0).nanos();
        JfrHints.Memory known = hints.memory();
        long from = known.oldestAgeNanos() > 0 ? written - known.oldestAgeNanos() : startNanos;
        long collected = Math.max(collections.lastStart(written, any -> true), collections.lastSummary());
        long until = known.oldestAgeNanos() > 0
                ? written - known.youngestAgeNanos()
                : collected > from ? collected : written;
        if (live.size() >= CROWDED) {
            until = Math.min(
                    until, live.stream().mapToLong(Sample::allocatedNanos).max().orElseThrow());
        }
        return aged(signal(Signal.HEAP, ChunkMemory.LIVE), live, from, until, written, Sample::bytes)
                .withNotes(known.oldestAgeNanos() > 0 || collected > from ? List.of() : List.of(UNCONFIRMED));
    }

    private List<Profile> ofOldObjects(GcHistory collections) {
        long written = old.get(0).nanos();
        JfrHints.Memory known = hints.memory();
        long from = Math.min(
                known.oldestAgeNanos() > 0 ? written - known.oldestAgeNanos() : startNanos,
                old.stream().mapToLong(Sample::allocatedNanos).min().orElseThrow());
        List<Sample> reached =
                old.stream().filter(sample -> !sample.path().isEmpty()).toList();
        long oldCollection = collections.lastStart(written, GcEvents.Collection::coversOld);
        boolean confirmed = !reached.isEmpty() || oldCollection > from + (written - from) / 2;
        // Otherwise JFR has itself left out what is newer than the last collection.
        long until = !reached.isEmpty() ? written : confirmed ? oldCollection : written - known.youngestAgeNanos();
        List<Sample> counted = (reached.isEmpty() ? old : reached)
                .stream().filter(sample -> sample.allocatedNanos() <= until).toList();
        // JFR spreads its samples evenly over what stays alive, and gives them no weight.
        var usage = old.stream().mapToLong(Sample::bytes).summaryStatistics();
        long each = Math.max(1, (usage.getMax() - usage.getMin()) / Math.max(1, counted.size()));
        Profile heap = aged(signal(Signal.HEAP, ChunkMemory.OLD), counted, from, until, written, sample -> each)
                .withNotes(
                        List.of(
                                new Note(
                                        "heap-shared-evenly",
                                        "JFR's samples have no weight, so the heap's growth while they were taken is shared evenly among them.")))
                .withNotes(confirmed || hints.fromAgent() ? List.of() : List.of(UNCONFIRMED));
        return reached.isEmpty()
                ? List.of(heap)
                : List.of(
                        heap,
                        profile(
                                signal(Signal.HEAP_PATHS, ChunkMemory.OLD),
                                reached,
                                sample -> context(sample, "", sample.path()),
                                sample -> 1,
                                sample -> written));
    }

    /** Of the samples that were allocated between two moments, as they stood at a third. */
    private Profile aged(
            Signal signal, List<Sample> samples, long from, long until, long moment, ToLongFunction<Sample> weight) {
        return profile(
                signal,
                samples.stream()
                        .filter(sample -> sample.allocatedNanos() <= until)
                        .toList(),
                sample -> context(
                        sample, Ages.state(until - sample.allocatedNanos(), until - from), sample.objectClass()),
                weight,
                sample -> moment);
    }

    private static Context context(Sample sample, String state, String objectClass) {
        return new Context(sample.thread(), state, objectClass, "", "", Map.of());
    }

    private Profile profile(
            Signal signal,
            List<Sample> samples,
            Function<Sample, Context> context,
            ToLongFunction<Sample> weight,
            ToLongFunction<Sample> time) {
        Stacks.Builder tree = new Stacks.Builder();
        ProfileBuilder profile = new ProfileBuilder(signal, tree, timed);
        IdentityHashMap<Stacks.Builder, IntUnaryOperator> copiers = new IdentityHashMap<>();
        for (Sample sample : samples) {
            int stack = copiers.computeIfAbsent(sample.tree(), own -> tree.copier(own.build()))
                    .applyAsInt(sample.stack());
            profile.add(
                    stack,
                    profile.contextId(context.apply(sample)),
                    weight.applyAsLong(sample),
                    1,
                    time.applyAsLong(sample));
        }
        return profile.build().with(Provenance.UNKNOWN.withEngine(writer));
    }
}
