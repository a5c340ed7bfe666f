package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.memory.LiveSite;
import dev.dwell.core.memory.Trend;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of the resident memory that come from malloc or mmap keep growing. */
final class NativeLeakRule {
    private static final String DIRECT = "direct-buffers";
    private static final String MALLOC = "malloc";
    private static final String NMT = "memory.nmt.bytes";
    private static final List<String> PARTS = List.of(DIRECT, MALLOC, JvmMemory.UNEXPLAINED);
    private static final double LEAST_BYTES = 4 << 20;

    /** The JIT alone adds tens of megabytes while a JVM warms up. */
    private static final double LEAST_UNSAMPLED_BYTES = 64 << 20;

    private NativeLeakRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile unfreed = evidence.profile(Signal.NATIVE);
        // The JVM's own memory for classes and threads has findings of its own.
        int[] own = unfreed.stacks().nearest(ClassLoaderLeakRule.LOADS.or(ThreadLeakRule.STARTS));
        List<LiveSite> sites = unfreed.signal().isLevel()
                ? LiveSite.all(unfreed.where(row -> own[unfreed.stack(row)] == Stacks.ROOT), evidence.app())
                : List.of();
        List<JvmMemory> split = evidence.memory().stream()
                .filter(jvm -> jvm.started().readings().stream()
                                .filter(JvmMemory::isSplit)
                                .count()
                        >= Trend.LEAST_POINTS)
                .toList();
        if (split.isEmpty()) {
            List<Finding> sampled = fromSamplesAlone(sites);
            return sampled.isEmpty() ? NativeMemoryRule.check(evidence) : sampled;
        }
        return split.stream()
                .flatMap(jvm -> Stream.ofNullable(check(jvm.started(), sites, evidence)))
                .sorted(Comparator.comparing(Finding::severity))
                .limit(1)
                .toList();
    }

    private static @Nullable Finding check(JvmMemory jvm, List<LiveSite> sites, Evidence evidence) {
        // What a full collection frees in the other parts must not hide the buffers, whose size the JVM knows.
        Trend all = Trend.find(jvm.partPoints(PARTS), LEAST_BYTES);
        Trend direct = Trend.find(jvm.partPoints(List.of(DIRECT)), LEAST_BYTES);
        if (direct != null && (all == null || direct.perSecond() >= all.perSecond() / 2)) {
            return explain(jvm, direct, true, sites, evidence);
        }
        Trend trend = all != null ? all : Trend.find(jvm.partPoints(List.of(MALLOC)), LEAST_BYTES);
        Finding finding = trend == null ? null : explain(jvm, trend, false, sites, evidence);
        // Nor must a burst in the other parts, such as the JIT's, that is no finding itself.
        return finding == null && direct != null ? explain(jvm, direct, true, sites, evidence) : finding;
    }

    private static @Nullable Finding explain(
            JvmMemory jvm, Trend trend, boolean buffers, List<LiveSite> sites, Evidence evidence) {
        String part = buffers
                ? DIRECT
                : JvmMemory.fastest(
                        PARTS,
                        name -> jvm.partPoints(List.of(name)),
                        trend.from().nanos());
        Double ofBuffers = buffers ? Leak.secondsLeft(jvm, trend, jvm.latestOrZero("memory.direct.max.bytes")) : null;
        Double ofProcess = Leak.secondsLeft(jvm, trend.perSecond());
        boolean buffersFirst = ofBuffers != null && (ofProcess == null || ofBuffers < ofProcess);
        Double left = buffersFirst ? ofBuffers : ofProcess;
        String growth = inWords(part) + " by " + Leak.rate(trend.perSecond());
        String end = Leak.endInWords(left, buffersFirst ? "their limit is reached" : "memory runs out");
        // Memory that was allocated and never touched is sampled but not resident, so no site can keep too much.
        List<LiveSite> steady = Leak.culprits(sites, trend.perSecond(), Integer.MAX_VALUE);
        // The JVM counts its buffers exactly, so a line that holds half of their growth need not have kept an even
        // pace.
        List<LiveSite> culprits = steady.isEmpty() && buffers
                ? sites.stream()
                        .filter(site -> site.bytes() >= trend.growth() / 2)
                        .limit(1)
                        .toList()
                : steady;
        Finding finding;
        if (!culprits.isEmpty()) {
            finding = leak(
                    Leak.severity(left),
                    growth + ", allocated in " + culprits.get(0).place() + " and not freed.",
                    end,
                    culprits);
        } else if (trend.growth() < LEAST_UNSAMPLED_BYTES) {
            return null;
        } else if (part.equals(MALLOC) && isFreed(evidence.profile(Signal.NATIVE), trend)) {
            finding = new Finding(
                    "malloc-fragmentation",
                    Leak.severity(left),
                    "Fragmentation, not a leak: " + growth + ", though what is allocated there is freed again.",
                    end,
                    "'jcmd PID System.trim_native_heap' gives back what it can. To prevent it, set MALLOC_ARENA_MAX=2, or"
                            + " preload jemalloc.");
        } else {
            finding = new Finding(
                    NativeMemoryRule.CODE,
                    Leak.severity(left),
                    "Outside the Java heap, " + growth + ": " + Units.size(trend.growth()) + " in "
                            + Leak.time(trend.seconds()) + ".",
                    tracked(jvm, trend) + end,
                    evidence.profile(Signal.NATIVE).signal().isLevel()
                            ? "No Java line's calls of malloc account for it. Look for a library that calls mmap, or has an"
                                    + " allocator of its own."
                            : NativeMemoryRule.ADVICE);
        }
        return finding.with("part", part)
                .with("bytesPerSecond", trend.perSecond())
                .with("secondsLeft", left)
                .with(
                        "rssGrowthBytes",
                        JvmMemory.growth(
                                jvm.points(JvmMemory.RESIDENT), trend.from().nanos()))
                .with("outsideHeapBytes", trend.growth())
                .with("seconds", trend.seconds());
    }

    private static boolean isFreed(Profile unfreed, Trend trend) {
        return unfreed.signal().isLevel() && unfreed.totalWeight() < trend.growth() / 4;
    }

    private static String inWords(String part) {
        return switch (part) {
            case DIRECT -> "direct buffers grow";
            case MALLOC -> "malloc's arenas grow";
            default -> "memory that the JVM does not account for grows";
        };
    }

    private static String tracked(JvmMemory jvm, Trend trend) {
        long from = trend.from().nanos();
        String category = JvmMemory.fastest(List.copyOf(jvm.kinds(NMT)), name -> jvm.points(NMT + ":" + name), from);
        double bytes = JvmMemory.growth(jvm.points(NMT + ":" + category), from);
        return category.isEmpty()
                ? ""
                : bytes < trend.growth() / 4
                        ? " Native memory tracking does not see it, so it is a native library's."
                        : " Native memory tracking puts " + Units.size(bytes) + " of it under " + category + ".";
    }

    /** For another tool's recording, which has no readings. */
    private static List<Finding> fromSamplesAlone(List<LiveSite> sites) {
        return LiveSite.steady(sites).stream()
                .filter(site -> site.bytes() >= 2 * LEAST_BYTES)
                .limit(1)
                .map(site -> leak(
                                Finding.Severity.MEDIUM,
                                "about " + Leak.rate(site.bytesPerSecond()) + " is allocated in " + site.place()
                                        + " and not freed.",
                                "",
                                List.of(site))
                        .with("bytesPerSecond", site.bytesPerSecond()))
                .toList();
    }

    private static Finding leak(Finding.Severity severity, String text, String details, List<LiveSite> culprits) {
        Finding finding = new Finding(
                "native-leak",
                severity,
                "Native memory leak: " + text,
                details,
                "Close, end or release what this line makes, or reuse it. Its Java object is small, so the collector is in no"
                        + " hurry to free it.");
        return Leak.at(finding, Signal.NATIVE, culprits);
    }
}
