package dev.dwell.core.memory;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One line, and what is still held of what it allocated.
 *
 * @param caller for a line in a constructor, the one that calls it
 * @param objectClass that of most of the bytes; empty for native memory
 * @param steadySamples how many samples are left from the half of the time that has fewer
 * @param bytesPerSecond how fast it allocated what is left, in the slower half
 */
public record LiveSite(
        String line,
        @Nullable String caller,
        String objectClass,
        long bytes,
        long samples,
        long steadySamples,
        double bytesPerSecond) {

    /** With fewer from either half, a site may have been sampled by chance. */
    private static final int LEAST_SAMPLES = 2;

    private static final class Sum {
        final Map<String, Long> classes = new TreeMap<>();
        final Map<String, Long> callers = new TreeMap<>();
        final long[] samples = new long[2];
        final double[] rates = new double[2];
        long bytes;
    }

    /** The heaviest first. */
    public static List<LiveSite> all(Profile live, AppFrames app) {
        return all(live, app, frame -> false);
    }

    /** @param passedOver frames that are not to be named */
    public static List<LiveSite> all(Profile live, AppFrames app, Predicate<Frame> passedOver) {
        Map<String, Sum> sums = new HashMap<>();
        for (int row = 0; row < live.size(); row++) {
            List<Frame> frames = candidates(live.stacks().leafFirst(live.stack(row)), app, passedOver);
            if (frames.isEmpty()) {
                continue;
            }
            Sum sum = sums.computeIfAbsent(lineOf(frames.get(0)), added -> new Sum());
            Context context = live.context(row);
            long weight = live.weight(row);
            int half = Ages.isOlder(context.state()) ? 0 : 1;
            double seconds = Ages.halfSeconds(context.state());
            sum.bytes += weight;
            sum.samples[half] += live.count(row);
            sum.rates[half] += seconds > 0 ? weight / seconds : 0;
            sum.classes.merge(context.objectClass(), weight, Long::sum);
            if (isConstructor(frames.get(0))) {
                frames.stream()
                        .filter(frame -> !isConstructor(frame))
                        .findFirst()
                        .ifPresent(frame -> sum.callers.merge(lineOf(frame), weight, Long::sum));
            }
        }
        return sums.entrySet().stream()
                .map(entry -> of(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong((LiveSite site) -> -site.bytes).thenComparing(LiveSite::line))
                .toList();
    }

    /** The application's frames; or else the libraries'; or else the JDK's. None for Dwell's own work and the JVM's. */
    private static List<Frame> candidates(List<Frame> leafFirst, AppFrames app, Predicate<Frame> passedOver) {
        List<Frame> java = leafFirst.stream()
                .filter(frame -> frame.kind() == Frame.Kind.JAVA && !AppFrames.isGenerated(frame.name()))
                .filter(passedOver.negate())
                .toList();
        if (java.stream().anyMatch(frame -> AppFrames.under(List.of("dev.dwell.agent.", "jdk.jfr."), frame.name()))) {
            return List.of();
        }
        List<Frame> own = java.stream().filter(app::owns).toList();
        List<Frame> libraries =
                java.stream().filter(frame -> !AppFrames.isJdk(frame.name())).toList();
        return !own.isEmpty() ? own : !libraries.isEmpty() ? libraries : java;
    }

    private static boolean isConstructor(Frame frame) {
        return frame.name().endsWith(".<init>");
    }

    private static String lineOf(Frame frame) {
        return frame.line() > 0 ? frame.name() + ":" + frame.line() : frame.name();
    }

    private static LiveSite of(String line, Sum sum) {
        return new LiveSite(
                line,
                sum.callers.isEmpty() ? null : heaviest(sum.callers),
                heaviest(sum.classes),
                sum.bytes,
                sum.samples[0] + sum.samples[1],
                Math.min(sum.samples[0], sum.samples[1]),
                Math.min(sum.rates[0], sum.rates[1]));
    }

    private static String heaviest(Map<String, Long> weights) {
        return Collections.max(weights.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    /** Those that have survivors from all of the time, the fastest first. */
    public static List<LiveSite> steady(List<LiveSite> sites) {
        return sites.stream()
                .filter(site -> site.steadySamples >= LEAST_SAMPLES)
                .sorted(Comparator.comparingDouble(site -> -site.bytesPerSecond))
                .toList();
    }

    /** The line, with its caller if it has one. */
    public String place() {
        return line + (caller == null ? "" : ", called from " + caller);
    }
}
