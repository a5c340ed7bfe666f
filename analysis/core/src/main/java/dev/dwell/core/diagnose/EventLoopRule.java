package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.resources.LoopBlock;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.CallPath;
import dev.dwell.core.slow.ThreadSample;
import dev.dwell.core.threads.DumpedThread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One piece of work kept an event loop from all its other connections. */
final class EventLoopRule {
    static final String CODE = "event-loop-blocked";

    private static final long MILLI = 1_000_000;
    private static final long LEAST_NANOS = 75 * MILLI;
    private static final long WAITING_NANOS = 200 * MILLI;

    /** Code that runs for the first time can compute for a moment, so computing must be longer, or recur. */
    private static final long COMPUTING_NANOS = 500 * MILLI;

    private static final int RECURRING = 3;
    private static final long HIGH_NANOS = 1000 * MILLI;

    /** The parts of a block that a batch's end cut are no further apart than this. */
    private static final long CUT_NANOS = MILLI;

    private static final int MAX_FINDINGS = 5;
    private static final List<String> FIRST_USE = List.of(
            ".<clinit>",
            "ClassLoader.loadClass",
            "ClassLoader.defineClass",
            "java.lang.Class.forName",
            "java.util.ServiceLoader",
            "java.lang.invoke.MethodHandleNatives.link");

    private record Place(String loops, CallPath.Site site) {}

    /** A block, with the time in it that its commonest place accounts for. */
    private record Stall(
            LoopBlock block, Place place, long nanos, boolean waits, String request, long readingEndNanos) {}

    private EventLoopRule() {}

    static List<Finding> check(Evidence evidence) {
        return byPlace(evidence)
                .limit(MAX_FINDINGS)
                .map(stalls -> finding(stalls, evidence))
                .toList();
    }

    /** The names under which the blocked loops can appear as pools. */
    static List<String> blockedLoops(Evidence evidence) {
        return byPlace(evidence)
                .flatMap(List::stream)
                .flatMap(stall -> Stream.of(stall.block.thread(), stall.place.loops))
                .distinct()
                .toList();
    }

    private static Stream<List<Stall>> byPlace(Evidence evidence) {
        Map<Place, List<Stall>> stalls = new LinkedHashMap<>();
        for (List<Usage> instance : evidence.usage()) {
            whole(instance).forEach((block, endNanos) -> {
                Stall stall = stall(block, endNanos, evidence);
                if (stall != null) {
                    stalls.computeIfAbsent(stall.place, first -> new ArrayList<>())
                            .add(stall);
                }
            });
        }
        return stalls.values().stream()
                .filter(all -> all.size() >= RECURRING
                        || nanos(all) >= COMPUTING_NANOS
                        || nanos(all.stream().filter(Stall::waits).toList()) >= WAITING_NANOS)
                .sorted(Comparator.comparingLong(all -> -nanos(all)));
    }

    /** Joins the blocks that batches cut, and gives each with the end of its last reading. */
    private static Map<LoopBlock, Long> whole(List<Usage> readings) {
        Map<LoopBlock, Long> ends = new LinkedHashMap<>();
        Map<String, LoopBlock> latest = new LinkedHashMap<>();
        for (Usage reading : readings) {
            for (LoopBlock part : reading.loopBlocks().stream()
                    .sorted(Comparator.comparingLong(LoopBlock::startNanos))
                    .toList()) {
                LoopBlock before = latest.get(part.thread());
                LoopBlock block = part;
                if (before != null
                        && Math.abs(part.startNanos() - before.startNanos() - before.durationNanos()) <= CUT_NANOS
                        && ends.getOrDefault(before, 0L) != reading.endNanos()) {
                    ends.remove(before);
                    block = before.plus(part);
                }
                latest.put(block.thread(), block);
                ends.put(block, reading.endNanos());
            }
        }
        return ends;
    }

    /** Null for a block that was not seen, or that loading classes or waiting for a CPU explains. */
    private static @Nullable Stall stall(LoopBlock block, long readingEndNanos, Evidence evidence) {
        long seen = block.samples().stream().mapToLong(ThreadSample::count).sum();
        long own = block.durationNanos() - block.runQueueNanos();
        boolean cold = block.samples().stream().anyMatch(EventLoopRule::isFirstUse);
        Map<Place, Stall> places = new LinkedHashMap<>();
        for (ThreadSample sample : block.samples()) {
            CallPath.Site site = sample.place(evidence.app());
            boolean waits = waits(sample, block, own);
            if (site != null && !isFirstUse(sample) && (waits || !cold)) {
                long whole = waits || block.cpuNanos() < 0 ? own : Math.min(own, block.cpuNanos());
                Place place = new Place(DumpedThread.poolOf(block.thread()), site);
                places.merge(
                        place,
                        new Stall(
                                block,
                                place,
                                Math.round((double) whole * sample.count() / seen),
                                waits,
                                sample.request(),
                                readingEndNanos),
                        (first, more) -> new Stall(
                                block, place, first.nanos + more.nanos, first.waits, first.request, readingEndNanos));
            }
        }
        return places.values().stream()
                .filter(stall -> stall.nanos >= LEAST_NANOS)
                .max(Comparator.comparingLong(Stall::nanos))
                .orElse(null);
    }

    /** A thread that is blocked in a socket read is RUNNABLE, in a native method. */
    private static boolean waits(ThreadSample sample, LoopBlock block, long ownNanos) {
        CallPath stack = sample.stack();
        return !sample.state().equals("RUNNABLE")
                || (stack != null && stack.site().isNative() && block.cpuNanos() < ownNanos / 4);
    }

    private static boolean isFirstUse(ThreadSample sample) {
        return CallPath.nearest(sample.stack(), site -> FIRST_USE.stream().anyMatch(site.name()::contains)) != null;
    }

    private static long nanos(List<Stall> stalls) {
        return stalls.stream().mapToLong(Stall::nanos).sum();
    }

    private static Finding finding(List<Stall> stalls, Evidence evidence) {
        Stall worst = Collections.max(stalls, Comparator.comparingLong(stall -> stall.block.durationNanos()));
        long total =
                stalls.stream().mapToLong(stall -> stall.block.durationNanos()).sum();
        boolean one = stalls.stream().allMatch(stall -> stall.block.thread().equals(worst.block.thread()));
        String loop = one ? worst.block.thread() : worst.place.loops;
        String longest = Units.duration((double) worst.block.durationNanos());
        // The requests that it served, and those that waited behind it.
        Map<String, Double> lost = new HashMap<>();
        stalls.forEach(stall -> lost.merge(stall.request, (double) stall.nanos, Double::sum));
        evidence.slow()
                .forEach(request -> request.queues().stream()
                        .filter(queue -> DumpedThread.poolOf(String.valueOf(queue.pool()))
                                .equals(worst.place.loops))
                        .forEach(queue -> lost.merge(request.name(), queue.waitedMs() * 1e6, Double::sum)));
        String line = worst.place.site.nameAndLine();
        return new Finding(
                        CODE,
                        Finding.Severity.highIf(total >= HIGH_NANOS),
                        (one ? "The event loop " + loop + " is" : "The event loops " + loop + " are") + " blocked"
                                + (worst.waits ? ", waiting in " : ", computing in ") + line + ".",
                        "That happened "
                                + (stalls.size() == 1
                                        ? "once, for " + longest
                                        : Units.count(stalls.size()) + " times, for up to " + longest)
                                + (worst.request.isEmpty() ? "" : ", while serving " + worst.request) + ".",
                        "A blocked loop serves none of its other connections. Move this work to a pool meant for blocking work"
                                + (worst.waits ? ", or use an asynchronous call." : "."))
                .costing(Cost.higher(
                        Cost.toRequests(evidence, lost),
                        Cost.toProcess(
                                total / Math.max((double) total, evidence.nanos()), "one loop's time", (double) total)))
                .with("loop", loop)
                .with("line", line)
                .with("blocks", stalls.size())
                .with("longestMs", worst.block.durationNanos() / 1e6)
                .with("totalMs", total / 1e6)
                .with("endpoint", worst.request.isEmpty() ? null : worst.request)
                .in(null, List.of(worst.place.site.name()))
                .worstAt(Units.instant(worst.readingEndNanos));
    }
}
