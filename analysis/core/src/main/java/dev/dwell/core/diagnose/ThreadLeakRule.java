package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.memory.LiveSite;
import dev.dwell.core.memory.Trend;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Signal;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Threads are started and do not end. */
final class ThreadLeakRule {
    static final String CODE = "thread-leak";
    static final Predicate<Frame> STARTS = Evidence.named("java.lang.Thread.start", "java.lang.Thread.<init>");

    private static final String LEVEL = "pool.threads";
    private static final String MANY_POOLS = "[other]";
    private static final int LEAST_THREADS = 30;

    /** A pool that may have more has no real bound. */
    private static final int MAX_BOUND = 10_000;

    private ThreadLeakRule() {}

    static List<Finding> check(Evidence evidence) {
        return evidence.memory().stream()
                .flatMap(jvm -> Stream.ofNullable(check(jvm.started(), evidence)))
                .limit(1)
                .toList();
    }

    private static @Nullable Finding check(JvmMemory jvm, Evidence evidence) {
        Trend trend = Trend.find(jvm.points("threads"), LEAST_THREADS);
        if (trend == null) {
            return null;
        }
        long from = trend.from().nanos();
        String pool = JvmMemory.fastest(List.copyOf(jvm.kinds(LEVEL)), name -> jvm.points(LEVEL + ":" + name), from);
        List<Trend.Point> bound = jvm.points("executor.max:" + pool);
        if (!bound.isEmpty() && bound.get(0).value() < MAX_BOUND && JvmMemory.growth(bound, from) <= 0) {
            return null;
        }
        boolean onePool =
                !pool.equals(MANY_POOLS) && JvmMemory.growth(jvm.points(LEVEL + ":" + pool), from) > trend.growth() / 2;
        // Under its first load, each of a large program's pools adds a few threads.
        if (!onePool && Leak.isBrief(trend) && trend.growth() < trend.from().value() / 2) {
            return null;
        }
        double bytesPerSecond = JvmMemory.growth(jvm.points(JvmMemory.RESIDENT), from) / trend.seconds();
        double stacks = JvmMemory.growth(jvm.partPoints(List.of("thread-stacks")), from) / trend.seconds();
        Double left = Leak.secondsLeft(jvm, stacks > 0 ? stacks : bytesPerSecond);
        String type = evidence.profile(Signal.NATIVE).holding(STARTS).size() > 0 ? Signal.NATIVE : Signal.HEAP;
        List<LiveSite> sites = LiveSite.all(evidence.profile(type).holding(STARTS), evidence.app()).stream()
                .limit(1)
                .toList();
        String headline = "Thread leak"
                + (sites.isEmpty()
                        ? ""
                        : ": threads that are started in " + sites.get(0).place() + " do not end") + ".";
        String details = "The threads went from "
                + Units.count(Math.round(trend.from().value())) + " to "
                + Units.count(Math.round(trend.to().value())) + " in " + Leak.time(trend.seconds())
                + (onePool ? ", most of the new ones named " + pool : "")
                + "."
                + Leak.endInWords(left, "their stacks use up the memory");
        Finding finding = new Finding(
                        CODE,
                        Leak.severity(left),
                        headline,
                        details,
                        "Share one bounded pool, or shut each executor and client down after use. 'dwell threads PID' shows"
                                + " what they wait for.")
                .with("pool", onePool ? pool : null)
                .with("threadsPerSecond", trend.perSecond())
                .with("secondsLeft", left);
        return Leak.at(finding, type, sites);
    }
}
