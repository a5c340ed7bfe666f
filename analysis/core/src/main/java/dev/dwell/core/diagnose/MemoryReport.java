package dev.dwell.core.diagnose;

import static dev.dwell.core.resources.Measures.orZero;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.memory.LiveSite;
import dev.dwell.core.memory.MemorySeries;
import dev.dwell.core.memory.Trend;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.resources.UseSeries;
import dev.dwell.core.source.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a JVM's memory is, and what grows. Of several JVMs it gives the average, and the findings of the worst.
 *
 * @param rssBytes the sum of the parts; null if it was not read
 * @param limitBytes the cgroup's limit, or else what the process has and the machine has left
 * @param collections by cause, the longest first
 * @param sites the lines that hold most of the sampled live memory
 */
public record MemoryReport(
        @Nullable Long rssBytes,
        @Nullable Long limitBytes,
        List<Part> parts,
        Heap heap,
        List<Cause> collections,
        List<Site> sites,
        UseSeries charts,
        List<Finding> findings,
        List<Note> notes) {

    /** The profile types that it needs. */
    public static final List<String> TYPES = List.of(Signal.HEAP, Signal.HEAP_PATHS, Signal.NATIVE, Signal.HUMONGOUS);

    private static final int SITES = 5;
    private static final long LEAST_SITE_BYTES = 1 << 20;
    private static final double LEAST_RISE_BYTES = 16 << 20;
    private static final double LEAST_RISE = 0.05;

    /** Readings closer together than this show one step, such as a heap being shrunk, and no rate. */
    private static final long LEAST_GROWTH_NANOS = 5_000_000_000L;

    /** @param beforeBytes on the earlier side of a comparison */
    public record Part(
            String name,
            long bytes,
            @Nullable Double growthBytesPerSecond,
            @Nullable Long beforeBytes) {}

    /**
     * @param liveBytes what the last collection of the old generation left
     * @param collectedBytes what the last collection of any kind left
     * @param growthBytesPerSecond of the live heap
     */
    public record Heap(
            @Nullable Long liveBytes,
            @Nullable Long collectedBytes,
            @Nullable Long maxBytes,
            @Nullable Double growthBytesPerSecond,
            @Nullable Double allocatedBytesPerSecond) {}

    public record Cause(String cause, long count, double pauseMs) {}

    /** @param type {@code heap} or {@code native} */
    public record Site(
            String type,
            String line,
            String objectClass,
            long bytes,
            long samples,
            @Nullable String path) {}

    public static MemoryReport of(Evidence evidence, List<Note> sourceNotes) {
        List<JvmMemory> jvms = Snapshot.current(evidence.memory().stream()
                        .map(jvm -> new Snapshot<>(
                                jvm,
                                jvm.last().endNanos(),
                                jvm.readings().get(0).endNanos()
                                        - jvm.readings().get(0).durationNanos(),
                                jvm.last().endNanos()))
                        .toList())
                .stream()
                .map(Snapshot::content)
                .toList();
        List<Part> parts =
                parts(jvms.stream().filter(jvm -> !jvm.split().isEmpty()).toList());
        List<Finding> findings = MemoryRules.check(evidence).stream()
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
        List<Note> notes = new ArrayList<>(MemoryNotes.of(jvms, findings));
        notes.addAll(sourceNotes);
        List<Site> sites = new ArrayList<>();
        for (String type : List.of(Signal.HEAP, Signal.NATIVE)) {
            Profile live = evidence.profile(type);
            List<LiveSite> held = LiveSite.all(live, evidence.app()).stream()
                    .filter(site -> live.signal().isLevel() && site.bytes() >= LEAST_SITE_BYTES)
                    .limit(SITES)
                    .toList();
            held.forEach(site -> sites.add(new Site(
                    type,
                    site.line(),
                    site.objectClass(),
                    site.bytes(),
                    site.samples(),
                    type.equals(Signal.HEAP) ? HeapLeakRule.pathOf(site, evidence) : null)));
            notes.addAll(held.isEmpty() ? List.of() : Trust.notesOnLevel(live));
        }
        return new MemoryReport(
                parts.isEmpty() ? null : parts.stream().mapToLong(Part::bytes).sum(),
                bytes(jvms, "memory.limit.bytes"),
                parts,
                new Heap(
                        bytes(jvms, JvmMemory.LIVE),
                        bytes(jvms, JvmMemory.COLLECTED),
                        bytes(jvms, JvmMemory.MAX_HEAP),
                        mean(jvms, jvm -> Trend.slope(jvm.afterOldCollections(JvmMemory.LIVE))),
                        evidence.measures().rate("heap.allocated.bytes")),
                causes(evidence.measures()),
                sites,
                MemorySeries.of(
                        evidence.readings(), parts.stream().map(Part::name).toList()),
                findings,
                notes.stream().distinct().toList());
    }

    private static List<Part> parts(List<JvmMemory> jvms) {
        Map<String, Double> sums = new LinkedHashMap<>();
        for (JvmMemory jvm : jvms) {
            List<Usage> split = jvm.split();
            JvmMemory.parts(split.get(split.size() - 1)).forEach((name, bytes) -> sums.merge(name, bytes, Double::sum));
        }
        return sums.entrySet().stream()
                .map(part -> new Part(
                        part.getKey(),
                        Math.round(part.getValue() / jvms.size()),
                        mean(jvms, jvm -> growth(jvm.partPoints(List.of(part.getKey())))),
                        null))
                .toList();
    }

    private static @Nullable Double growth(List<Trend.Point> points) {
        long span = points.get(points.size() - 1).nanos() - points.get(0).nanos();
        return span < LEAST_GROWTH_NANOS ? null : Trend.slope(points);
    }

    private static List<Cause> causes(Measures measures) {
        return measures.parts("gc.count").stream()
                .map(cause -> new Cause(
                        cause,
                        Math.round(orZero(measures.total("gc.count:" + cause))),
                        orZero(measures.total("gc.pause.nanos:" + cause)) / 1e6))
                .filter(cause -> cause.count > 0)
                .sorted(Comparator.comparingDouble(cause -> -cause.pauseMs))
                .toList();
    }

    private static @Nullable Long bytes(List<JvmMemory> jvms, String level) {
        Double mean = mean(jvms, jvm -> jvm.latest(level));
        return mean == null ? null : Math.round(mean);
    }

    private static @Nullable Double mean(List<JvmMemory> jvms, Function<JvmMemory, @Nullable Double> figure) {
        var known = jvms.stream()
                .map(figure)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .average();
        return known.isPresent() ? known.getAsDouble() : null;
    }

    /** With each part's size in an earlier report, and a finding if the whole has risen. */
    public MemoryReport against(MemoryReport base) {
        if (rssBytes == null || base.rssBytes == null) {
            throw new BadInputException("the " + (rssBytes == null ? "later" : "earlier")
                    + " side has no readings of resident memory to compare");
        }
        List<Part> both = parts.stream()
                .map(part -> new Part(
                        part.name,
                        part.bytes,
                        part.growthBytesPerSecond,
                        base.parts.stream()
                                .filter(old -> old.name.equals(part.name))
                                .mapToLong(Part::bytes)
                                .sum()))
                .toList();
        long rise = rssBytes - base.rssBytes;
        List<Finding> all = findings;
        if (rise >= Math.max(LEAST_RISE_BYTES, LEAST_RISE * base.rssBytes)) {
            all = Stream.concat(findings.stream(), Stream.of(rise(base, rssBytes, base.rssBytes, both)))
                    .sorted(Comparator.comparing(Finding::severity))
                    .toList();
        }
        return new MemoryReport(rssBytes, limitBytes, both, heap, collections, sites, charts, all, notes);
    }

    private Finding rise(MemoryReport base, long after, long before, List<Part> both) {
        Function<Part, Long> change = part -> part.bytes - Objects.requireNonNullElse(part.beforeBytes, 0L);
        Part most = both.stream().max(Comparator.comparing(change)).orElseThrow();
        boolean split = parts.size() > 1 && base.parts.size() > 1;
        Long live = heap.liveBytes;
        Long liveBefore = base.heap.liveBytes;
        return new Finding(
                        "rss-rise",
                        Finding.Severity.MEDIUM,
                        "RSS rose from " + Units.size((double) before) + " to " + Units.size((double) after)
                                + (split
                                        ? ", most of all in the part " + most.name + ", by "
                                                + Units.size(change.apply(most).doubleValue())
                                        : "")
                                + ".",
                        (live == null || liveBefore == null
                                ? ""
                                : " The live heap went from " + Units.size(liveBefore.doubleValue()) + " to "
                                        + Units.size(live.doubleValue()) + "."),
                        most.name.equals("heap")
                                ? "If the live heap is the same, the collector only uses more of what -Xmx allows it."
                                : "'dwell memory PID' names the line, if the part is still growing.")
                .with("part", split ? most.name : null)
                .with("riseBytes", after - before);
    }
}
