package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.memory.Trend;
import dev.dwell.core.resources.Usage;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JVM threw an OutOfMemoryError, or fell silent just as it reached a limit. */
final class OutOfMemoryRule {
    static final String CODE = "out-of-memory";

    /** A JVM that has sent nothing for this long, and for three of its intervals, is gone or cannot. */
    private static final long SILENT_NANOS = 20_000_000_000L;

    private static final double AT_LIMIT = 0.95;

    private OutOfMemoryRule() {}

    /** @param growing the findings on what grows, the likeliest first */
    static List<Finding> check(Evidence evidence, List<Finding> growing) {
        return evidence.memory().stream()
                .flatMap(jvm -> Stream.ofNullable(check(jvm, evidence.untilNanos(), growing)))
                .sorted(Comparator.comparing(Finding::severity))
                .limit(1)
                .map(finding -> growing.isEmpty()
                        ? finding
                        : finding.in(growing.get(0).type(), growing.get(0).frames()))
                .toList();
    }

    private static @Nullable Finding check(JvmMemory jvm, long untilNanos, List<Finding> growing) {
        Usage thrown = jvm.outOfMemory();
        Usage last = jvm.last();
        String text;
        if (thrown != null) {
            text = "The JVM threw an OutOfMemoryError, shortly before " + moment(thrown) + ".";
        } else if (isSilent(jvm, untilNanos) && fillsHeap(jvm)) {
            text = "The JVM most likely threw an OutOfMemoryError: it fell silent at " + moment(last)
                    + ", as its heap of " + Units.size(jvm.latestOrZero(JvmMemory.MAX_HEAP)) + " filled.";
        } else if (isSilent(jvm, untilNanos) && fillsProcess(jvm)) {
            text = "The kernel most likely killed the JVM for want of memory: it fell silent at " + moment(last)
                    + ", with "
                    + Units.size(jvm.latestOrZero("memory.used.bytes")) + " of "
                    + Units.size(jvm.latestOrZero("memory.limit.bytes")) + " in use.";
        } else if (jvm.latestOrZero("memory.out-of-memory-errors") > 0) {
            return new Finding(
                    CODE,
                    Finding.Severity.highIf(fillsHeap(jvm)),
                    "The JVM has thrown an OutOfMemoryError, at some time before "
                            + moment(jvm.readings().get(0)) + ".",
                    "",
                    "Threads may have died of it, so restart the JVM. Its log has the error. To find a leak, run 'dwell memory PID' while the heap still has room.");
        } else {
            return null;
        }
        String before = growing.isEmpty() ? residentGrowth(jvm) : inWords(growing.get(0));
        String advice = !growing.isEmpty()
                ? "Fix what the finding " + growing.get(0).code() + " names. More memory only puts this off."
                : "Look for one large request ('dwell top --type alloc'), or a limit that is too low. 'dwell memory PID' watches"
                        + " for a leak.";
        return new Finding(CODE, Finding.Severity.HIGH, text, before, advice)
                .worstAt(Units.instant((thrown == null ? last : thrown).endNanos()));
    }

    /** For growth that was too short or too little for a finding of its own. */
    private static String residentGrowth(JvmMemory jvm) {
        Trend trend = Trend.find(jvm.points(JvmMemory.RESIDENT), jvm.latestOrZero(JvmMemory.RESIDENT) / 10);
        if (trend == null) {
            return "";
        }
        Usage split = jvm.split().get(jvm.split().size() - 1);
        String part = JvmMemory.fastest(
                List.copyOf(JvmMemory.parts(split).keySet()),
                name -> jvm.partPoints(List.of(name)),
                trend.from().nanos());
        return " Before that, RSS grew by " + Leak.rate(trend.perSecond())
                + (JvmMemory.isSplit(split) ? ", above all in the part " + part : "") + ".";
    }

    private static String inWords(Finding leak) {
        Map<String, Object> facts = leak.evidence();
        String what = switch (leak.code()) {
            case HeapLeakRule.CODE -> "the live heap";
            case ClassLoaderLeakRule.CODE -> "the class loaders";
            case ThreadLeakRule.CODE -> "the threads";
            default -> "native memory";
        };
        return " Before that, " + what + " grew"
                + (facts.get("bytesPerSecond") instanceof Double rate && rate > 0 ? " by " + Leak.rate(rate) : "")
                + (facts.containsKey("line") ? ", from " + facts.get("line") : "") + ".";
    }

    private static Instant moment(Usage reading) {
        return Units.instant(reading.endNanos()).plusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
    }

    private static boolean isSilent(JvmMemory jvm, long untilNanos) {
        Usage last = jvm.last();
        return JvmMemory.level(last, "jvm.running") == 1
                && untilNanos - last.endNanos() > Math.max(SILENT_NANOS, 3 * last.durationNanos());
    }

    /** The moment by which the batch that never came was due. */
    private static long nextDue(JvmMemory jvm) {
        return jvm.last().endNanos() + Math.max(SILENT_NANOS / 2, jvm.last().durationNanos());
    }

    private static boolean fillsHeap(JvmMemory jvm) {
        double max = jvm.latestOrZero(JvmMemory.MAX_HEAP);
        Trend trend = jvm.started().heapTrend();
        double live = jvm.latestOrZero(jvm.hasAgent() ? JvmMemory.LIVE : JvmMemory.COLLECTED);
        return max > 0 && Math.max(live, trend == null ? 0 : trend.valueAt(nextDue(jvm))) >= JvmMemory.FULL * max;
    }

    private static boolean fillsProcess(JvmMemory jvm) {
        double limit = jvm.latestOrZero("memory.limit.bytes");
        Trend trend = Trend.find(jvm.points("memory.used.bytes"), limit / 20);
        double used = trend == null ? jvm.latestOrZero("memory.used.bytes") : trend.valueAt(nextDue(jvm));
        return limit > 0 && used >= AT_LIMIT * limit;
    }
}
