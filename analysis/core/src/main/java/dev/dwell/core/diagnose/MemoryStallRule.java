package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.counters.Correlation;
import dev.dwell.core.counters.CounterRun;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Grouping;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The CPU waits for memory. Counters show that; without them, hash and linked structures in the lead only suggest it. */
final class MemoryStallRule {
    static final String CODE = "memory-stalled";

    /** Current cores can retire four or more instructions a cycle; below one they mostly wait. */
    private static final double STALLED_IPC = 1;

    private static final double LEADING = 0.3;

    private static final Predicate<Frame> CHASES = Evidence.named(
            "HashMap.getNode",
            "HashMap.putVal",
            "HashMap.containsKey",
            "HashMap.get",
            "HashMap$HashIterator",
            "HashMap$TreeNode",
            "HashSet.contains",
            "HashMap$Traverser",
            "LinkedHashMap$",
            "Hashtable.get",
            "TreeMap.getEntry",
            "TreeMap.successor",
            "LinkedList.node",
            "LinkedList.indexOf",
            "LinkedList$ListItr",
            "ConcurrentSkipListMap.");

    private MemoryStallRule() {}

    static List<Finding> check(Evidence evidence) {
        Double ipc = evidence.counters().stream()
                .map(CounterRun::ipc)
                .filter(Objects::nonNull)
                .min(Double::compare)
                .orElse(null);
        Profile cycles = evidence.profile("cycles");
        Profile time = cycles.size() > 0 ? cycles : evidence.profile(Signal.CPU);
        Profile misses = evidence.profile("cache-misses");
        List<String> confirmed = misses.size() == 0
                ? List.of()
                : Correlation.of(misses, time, Query.ALL, Grouping.METHOD).frames().stream()
                        .filter(Correlation.Row::confirmed)
                        .map(Correlation.Row::name)
                        .toList();
        Profile chasing = time.holding(CHASES);
        double chased = Evidence.isBusy(time) ? time.share(chasing.totalWeight()) : 0;
        boolean measured = ipc != null ? ipc < STALLED_IPC : !confirmed.isEmpty();
        if (!measured && (ipc != null || chased < LEADING)) {
            return List.of();
        }
        Map<String, Double> callers = evidence.places(chasing);
        String headline = !measured
                ? "The CPU may be stalled on memory" + Evidence.in(callers.keySet()) + "."
                : ipc != null
                        ? "The CPU is stalled rather than computing: " + Units.fixed(ipc, 2) + " instructions a cycle."
                        : "The CPU is stalled on memory in " + String.join(", ", confirmed) + ".";
        String details = measured && ipc == null ? "Both cache misses and time are high there." : "";
        String advice = confirmed.isEmpty()
                ? "Profile cache misses with 'dwell record PID -e cycles,cache-misses -o misses.dwell', then 'dwell correlate misses.dwell'."
                : "Make the data that these frames walk smaller or more contiguous.";
        if (chased >= LEADING) {
            details += " " + Units.percent(chased)
                    + " of the CPU time is pointer chasing through hash and linked structures, called from "
                    + Evidence.listed(callers) + ".";
            advice += " Primitive arrays, bit sets and open addressing miss the cache far less than boxed nodes.";
        }
        return List.of(new Finding(
                        CODE,
                        measured
                                ? Finding.Severity.highIf(CpuSaturatedRule.isUsedUp(evidence))
                                : Finding.Severity.of(
                                        false, HotSpotRule.severity(evidence, chasing) != Finding.Severity.LOW),
                        headline,
                        details,
                        advice)
                .costing(Cost.ofCpu(evidence, evidence.profile(Signal.CPU).holding(CHASES)))
                .with("ipc", ipc)
                .with("pointerChasingShare", time.size() > 0 ? chased : null)
                .in(
                        time.size() > 0 ? time.signal().type() : null,
                        Stream.concat(
                                        confirmed.stream(),
                                        (chased >= LEADING ? callers.keySet() : Set.<String>of()).stream())
                                .distinct()
                                .toList()));
    }
}
