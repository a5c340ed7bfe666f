package dev.dwell.core.diagnose;

import static dev.dwell.core.resources.Measures.orZero;

import dev.dwell.core.Units;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.PoolUsage;
import dev.dwell.core.resources.ResourceRows;
import dev.dwell.core.slow.Part;
import dev.dwell.core.slow.QueueWait;
import dev.dwell.core.slow.SlowSummary;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Work waits in the queue of a pool of threads, as slow requests or the pool's own readings show. */
final class QueuedWorkRule {
    private static final int LEAST_REQUESTS = 3;
    private static final int MAX_FINDINGS = 5;
    private static final String ADVICE =
            "Find what holds the pool's threads so long, and shorten that; or enlarge the pool, if what it calls can take more.";

    private QueuedWorkRule() {}

    static List<Finding> check(Evidence evidence) {
        Map<String, Finding> findings = new LinkedHashMap<>();
        evidence.slowBy(Part.QUEUED).stream()
                .collect(Collectors.groupingBy(QueuedWorkRule::poolOf, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .filter(pool -> pool.getValue().size() >= LEAST_REQUESTS)
                .sorted(Comparator.comparingInt(pool -> -pool.getValue().size()))
                .forEach(pool -> findings.put(pool.getKey(), ofRequests(pool.getKey(), pool.getValue(), evidence)));
        Measures measures = evidence.measures();
        // Without a spare CPU, every pool that computes has a queue, and more threads would not shorten it.
        boolean cpuBound = new ResourceRows(measures).cpu().limiting();
        for (PoolUsage pool : PoolUsage.all(measures)) {
            if (pool.starved() && (!cpuBound || orZero(pool.rejections()) > 0)) {
                findings.putIfAbsent(pool.name(), ofReadings(pool, evidence));
            }
            findings.computeIfPresent(
                    pool.name(),
                    (name, finding) -> finding.with("threads", pool.threads())
                            .with("busy", pool.busy())
                            .with("queued", pool.queued())
                            .with("waitMs", pool.waitMs())
                            .with("rejections", pool.rejections())
                            .worstAt(evidence.peakOf("executor.wait.nanos:" + name)));
        }
        // A blocked event loop has its own finding, which explains its queue.
        EventLoopRule.blockedLoops(evidence).forEach(findings::remove);
        return findings.values().stream().limit(MAX_FINDINGS).toList();
    }

    /** Empty if unknown. */
    private static String poolOf(SlowSummary request) {
        return Objects.requireNonNullElse(request.queues().get(0).pool(), "");
    }

    private static Finding ofRequests(String pool, List<SlowSummary> requests, Evidence evidence) {
        List<QueueWait> waits = requests.stream()
                .flatMap(request -> request.queues().stream())
                .filter(queue -> pool.equals(Objects.requireNonNullElse(queue.pool(), "")))
                .toList();
        double meanMs = waits.stream().mapToDouble(QueueWait::waitedMs).sum() / requests.size();
        Map<String, Double> behind = new TreeMap<>();
        waits.forEach(queue -> queue.busyWith()
                .forEach(work -> behind.merge(work.inWords(), work.share() * queue.waitedMs(), Double::sum)));
        Map<String, Double> lost = new HashMap<>();
        evidence.slow()
                .forEach(request -> request.queues().stream()
                        .filter(queue -> pool.equals(Objects.requireNonNullElse(queue.pool(), "")))
                        .forEach(queue -> lost.merge(request.name(), queue.waitedMs() * 1e6, Double::sum)));
        List<String> culprits = Evidence.culprits(requests);
        String why = behind.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(work -> ", behind work " + work.getKey())
                .orElse(culprits.isEmpty() ? "" : ", for work handed over in " + String.join(", ", culprits));
        return new Finding(
                        StarvedPoolRule.CODE,
                        Finding.Severity.HIGH,
                        (pool.isEmpty() ? "A thread pool" : "The thread pool " + pool) + " is starved" + why + ".",
                        requests.size() + " requests were slow because they waited " + Units.millis(meanMs)
                                + " on average for it.",
                        ADVICE)
                .costing(Cost.toRequests(evidence, lost))
                .with("pool", pool.isEmpty() ? null : pool)
                .with("slowRequests", requests.size())
                .with("meanQueuedMs", meanMs)
                .in(null, culprits);
    }

    private static Finding ofReadings(PoolUsage pool, Evidence evidence) {
        double queued = orZero(pool.queued());
        long rejections = Math.round(orZero(pool.rejections()));
        return new Finding(
                        StarvedPoolRule.CODE,
                        Finding.Severity.HIGH,
                        "The thread pool " + pool.name() + " is starved.",
                        "On average " + Units.fixed(orZero(pool.busy()), 1)
                                + " of its "
                                + Units.fixed(orZero(pool.threads()), 1) + " threads are busy"
                                + (orZero(pool.queued()) == 0 ? "" : ", and " + pool.queueInWords("a thread"))
                                + (rejections == 0
                                        ? "."
                                        : ". It rejected " + Units.count(rejections)
                                                + (rejections == 1 ? " task." : " tasks.")),
                        ADVICE)
                .costing(
                        queued == 0
                                ? null
                                : Cost.toProcess(
                                        queued / (queued + orZero(pool.busy())),
                                        "the time of its tasks",
                                        queued * evidence.nanos()))
                .with("pool", pool.name());
    }
}
