package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.memory.LiveSite;
import dev.dwell.core.memory.Trend;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What collections of the old generation leave keeps growing. */
final class HeapLeakRule {
    static final String CODE = "heap-leak";

    /** Without a site, the growth must be this share of the heap, or three times that within a minute. */
    private static final double UNEXPLAINED_SHARE = 0.1;

    private static final double LEAST_SAMPLED_BYTES = 8 << 20;

    private HeapLeakRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile heap = evidence.profile(Signal.HEAP);
        List<LiveSite> sites = LiveSite.all(heap, evidence.app());
        List<JvmMemory> jvms = evidence.memory();
        List<Finding> found = jvms.stream()
                .flatMap(jvm -> Stream.ofNullable(check(jvm.started(), sites, evidence)))
                .sorted(Comparator.comparing(Finding::severity))
                .limit(1)
                .toList();
        boolean judged = jvms.stream()
                .anyMatch(jvm -> jvm.hasAgent()
                        || jvm.afterOldCollections(JvmMemory.LIVE).size() >= 3);
        return !found.isEmpty() || judged || isUnconfirmed(heap) ? found : fromSamplesAlone(sites, evidence);
    }

    private static boolean isUnconfirmed(Profile heap) {
        return heap.provenance().notes().stream().anyMatch(note -> note.code().equals("heap-unconfirmed"));
    }

    private static @Nullable Finding check(JvmMemory jvm, List<LiveSite> sites, Evidence evidence) {
        Trend trend = jvm.heapTrend();
        if (trend == null) {
            return null;
        }
        double max = jvm.latestOrZero(JvmMemory.MAX_HEAP);
        List<LiveSite> culprits =
                Leak.culprits(sites, trend.perSecond(), evidence.memory().size());
        double least = UNEXPLAINED_SHARE * Math.max(max, trend.to().value()) * (Leak.isBrief(trend) ? 3 : 1);
        if (culprits.isEmpty() && trend.growth() < least) {
            return null;
        }
        Double left = jvm.outOfMemory() != null ? Double.valueOf(0) : Leak.secondsLeft(jvm, trend, max);
        String headline = "Memory leak: the live heap grows by " + Leak.rate(trend.perSecond())
                + (culprits.isEmpty() ? "" : ", " + inWords(culprits.get(0), evidence)) + ".";
        String details = "It went from "
                + Units.size(trend.from().value()) + " to "
                + Units.size(trend.to().value()) + " in "
                + Leak.time(trend.seconds()) + "."
                + (jvm.outOfMemory() != null
                        ? ""
                        : Leak.endInWords(left, "the heap of " + Units.size(max) + " is full"));
        return describe(
                        new Finding(CODE, Leak.severity(left), headline, details, advice(culprits, evidence)),
                        culprits,
                        evidence)
                .with("bytesPerSecond", trend.perSecond())
                .with("secondsLeft", left)
                .with("liveBytes", trend.to().value())
                .with("maxBytes", max > 0 ? max : null);
    }

    /** For another tool's recording that has too few collections for a trend. */
    private static List<Finding> fromSamplesAlone(List<LiveSite> sites, Evidence evidence) {
        List<LiveSite> steady = LiveSite.steady(sites).stream()
                .filter(site -> site.bytes() >= LEAST_SAMPLED_BYTES)
                .limit(1)
                .toList();
        return steady.stream()
                .map(site -> describe(
                                new Finding(
                                        CODE,
                                        Finding.Severity.MEDIUM,
                                        "Possible memory leak: about " + Leak.rate(site.bytesPerSecond())
                                                + " stays alive, "
                                                + inWords(site, evidence)
                                                + ".",
                                        "The recording has too few collections of the old generation to tell that"
                                                + " from a cache.",
                                        "Make sure with 'dwell memory PID'."),
                                steady,
                                evidence)
                        .with("bytesPerSecond", site.bytesPerSecond()))
                .toList();
    }

    private static String inWords(LiveSite site, Evidence evidence) {
        String path = pathOf(site, evidence);
        return (site.objectClass().isEmpty() ? "" : "as " + site.objectClass() + " ") + "allocated in " + site.place()
                + (path == null ? "" : " and held by " + path);
    }

    /** From a root of the collector's to the objects that a line allocates; null if it was not looked for, or not found. */
    static @Nullable String pathOf(LiveSite site, Evidence evidence) {
        return LiveSite.all(evidence.profile(Signal.HEAP_PATHS), evidence.app()).stream()
                .filter(held -> held.line().equals(site.line()))
                .map(LiveSite::objectClass)
                .findFirst()
                .orElse(null);
    }

    private static String advice(List<LiveSite> culprits, Evidence evidence) {
        if (culprits.isEmpty()) {
            return "'dwell memory PID' finds the line that allocates it and the field that holds it.";
        }
        return "Remove these objects when their work is done, or give what holds them a bound."
                + (pathOf(culprits.get(0), evidence) == null
                        ? " 'dwell memory PID' looks for the field that holds them."
                        : "");
    }

    private static Finding describe(Finding finding, List<LiveSite> culprits, Evidence evidence) {
        return culprits.isEmpty()
                ? finding
                : Leak.at(finding, Signal.HEAP, culprits)
                        .with("class", culprits.get(0).objectClass())
                        .with("path", pathOf(culprits.get(0), evidence));
    }
}
