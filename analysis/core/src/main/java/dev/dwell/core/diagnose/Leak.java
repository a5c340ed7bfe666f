package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.memory.LiveSite;
import dev.dwell.core.memory.Trend;
import dev.dwell.core.slow.CallPath;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the findings on leaks have in common. */
final class Leak {
    private static final double URGENT_SECONDS = 3600;

    /** The least share of a growth that sites must account for, to be blamed for it. */
    private static final double EXPLAINED = 0.2;

    /** A site that keeps this many times the growth also lets go, as a cache does. */
    private static final double REPLACING = 4;

    private static final int MAX_SITES = 3;

    private static final double BRIEF_SECONDS = 60;

    private Leak() {}

    /** Whether a program's warm-up could last as long. */
    static boolean isBrief(Trend trend) {
        return trend.seconds() < BRIEF_SECONDS;
    }

    /** The sites that account for a growth in each of so many JVMs, the likeliest first; none if they do not. */
    static List<LiveSite> culprits(List<LiveSite> sites, double bytesPerSecond, int jvms) {
        List<LiveSite> steady = LiveSite.steady(sites).stream()
                .filter(site -> site.bytesPerSecond() <= REPLACING * bytesPerSecond * jvms)
                .toList();
        return steady.stream().mapToDouble(LiveSite::bytesPerSecond).sum() >= EXPLAINED * bytesPerSecond
                ? steady.stream()
                        .filter(site -> site.bytesPerSecond() >= steady.get(0).bytesPerSecond() / 10)
                        .limit(MAX_SITES)
                        .toList()
                : List.of();
    }

    /** From the JVM's last reading until a level that goes on rising meets its limit; null if it has none. */
    static @Nullable Double secondsLeft(JvmMemory jvm, Trend trend, double limit) {
        return limit <= 0 ? null : Math.max(0, (limit - trend.valueAt(jvm.last().endNanos())) / trend.perSecond());
    }

    /** Until the cgroup's limit, or else the machine's memory, is used up. */
    static @Nullable Double secondsLeft(JvmMemory jvm, double bytesPerSecond) {
        Double limit = jvm.latest("memory.limit.bytes");
        return limit == null || bytesPerSecond <= 0
                ? null
                : Math.max(0, (limit - jvm.latestOrZero("memory.used.bytes")) / bytesPerSecond);
    }

    static Finding.Severity severity(@Nullable Double secondsLeft) {
        return Finding.Severity.highIf(secondsLeft != null && secondsLeft < URGENT_SECONDS);
    }

    /** Such as " At this rate the heap is full in 12 min." */
    static String endInWords(@Nullable Double secondsLeft, String end) {
        return secondsLeft == null
                ? ""
                : secondsLeft < 1 ? " By now " + end + "." : " At this rate " + end + " in " + time(secondsLeft) + ".";
    }

    static String time(double seconds) {
        return seconds < 120
                ? Math.round(seconds) + " s"
                : seconds < 7200
                        ? Math.round(seconds / 60) + " min"
                        : seconds < 172_800
                                ? Math.round(seconds / 3600) + " h"
                                : Math.round(seconds / 86_400) + " days";
    }

    static String rate(double bytesPerSecond) {
        return bytesPerSecond >= 1024
                ? Units.size(bytesPerSecond) + "/s"
                : Units.size(bytesPerSecond * 3600) + " an hour";
    }

    /** Adds the sites as evidence and as frames. */
    static Finding at(Finding finding, String type, List<LiveSite> sites) {
        return sites.isEmpty()
                ? finding
                : finding.with("line", sites.get(0).line())
                        .with("lines", sites.stream().map(LiveSite::line).toList())
                        .in(
                                type,
                                sites.stream()
                                        .flatMap(site ->
                                                Stream.concat(Stream.of(site.line()), Stream.ofNullable(site.caller())))
                                        .map(line -> CallPath.Site.parse(line).name())
                                        .distinct()
                                        .toList());
    }
}
