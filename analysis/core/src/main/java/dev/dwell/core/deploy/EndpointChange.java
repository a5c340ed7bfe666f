package dev.dwell.core.deploy;

import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.compare.Spread;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.resources.Measures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One endpoint on both sides of a comparison.
 *
 * @param errorRate the share of requests that failed
 * @param calls those whose time changed most first
 * @param frames the places whose CPU time or allocation for a request changed beyond noise
 */
public record EndpointChange(
        String name,
        long beforeCount,
        long afterCount,
        Change meanMs,
        Change p50Ms,
        Change p90Ms,
        Change p99Ms,
        Change errorRate,
        Change cpuNanosPerRequest,
        Change bytesPerRequest,
        Change callsPerRequest,
        List<CallChange> calls,
        List<FrameChange> frames,
        TailChange tail) {

    /** How far identical JVMs are assumed to differ, as standard deviations of the logarithm. */
    private static final double LATENCY_SPREAD = 0.2;

    private static final double CALL_TIME_SPREAD = 0.3;
    private static final double COUNT_SPREAD = 0.1;
    private static final double CPU_SPREAD = 0.2;
    private static final double ALLOCATION_SPREAD = 0.1;
    private static final int MAX_ROWS = 10;

    /** @param requestShare the share of requests that make it */
    public record CallChange(
            String kind,
            String name,
            String shortName,
            @Nullable String caller,
            Change perRequest,
            Change msPerRequest,
            Change requestShare) {}

    public record FrameChange(String type, String name, Change perRequest) {}

    private record Sides(List<EndpointRun> before, List<EndpointRun> after) {
        Change of(Function<EndpointRun, Change.@Nullable InRun> figure, double spread) {
            return of(figure, spread, 0);
        }

        Change of(Function<EndpointRun, Change.@Nullable InRun> figure, double spread, double movable) {
            return Change.of(
                    before.stream()
                            .flatMap(run -> Stream.ofNullable(figure.apply(run)))
                            .toList(),
                    after.stream()
                            .flatMap(run -> Stream.ofNullable(figure.apply(run)))
                            .toList(),
                    spread,
                    movable);
        }

        Stream<EndpointRun> all() {
            return Stream.concat(after.stream(), before.stream());
        }
    }

    /** Every endpoint of either side, the one that gained most time in all first. */
    public static List<EndpointChange> all(List<EndpointRun> before, List<EndpointRun> after) {
        Map<String, Sides> byName = new TreeMap<>();
        Function<EndpointRun, Sides> sidesOf = run ->
                byName.computeIfAbsent(run.stats().name(), name -> new Sides(new ArrayList<>(), new ArrayList<>()));
        before.forEach(run -> sidesOf.apply(run).before.add(run));
        after.forEach(run -> sidesOf.apply(run).after.add(run));
        return byName.entrySet().stream()
                .map(endpoint -> of(endpoint.getKey(), endpoint.getValue()))
                .sorted(Comparator.comparingDouble(endpoint -> -endpoint.meanMs.added() * endpoint.afterCount))
                .toList();
    }

    private static EndpointChange of(String name, Sides sides) {
        TailChange tail = TailChange.of(sides.before, sides.after);
        Change p99 = sides.of(run -> run.percentileMs(0.99), LATENCY_SPREAD);
        // Few requests lie above p99, so the counts of the tail can show what its value leaves in doubt.
        boolean inNewTail = tail.fromMs() != null && p99.added() > 0 && Measures.orZero(p99.after()) >= tail.fromMs();
        return new EndpointChange(
                name,
                sides.before.stream().mapToLong(run -> run.stats().count()).sum(),
                sides.after.stream().mapToLong(run -> run.stats().count()).sum(),
                sides.of(EndpointRun::meanMs, LATENCY_SPREAD),
                sides.of(run -> run.percentileMs(0.5), LATENCY_SPREAD),
                sides.of(run -> run.percentileMs(0.9), LATENCY_SPREAD),
                new Change(p99.before(), p99.after(), p99.beyondNoise() || inNewTail),
                sides.of(
                        run -> run.stats().errors() == null
                                ? null
                                : run.rate(run.stats().errors()),
                        LATENCY_SPREAD),
                sides.of(run -> run.cost(Signal.CPU, EndpointRun.WHOLE), CPU_SPREAD),
                sides.of(run -> run.cost(Signal.ALLOC, EndpointRun.WHOLE), ALLOCATION_SPREAD),
                sides.of(run -> run.rate(run.calls(call -> !call.isConnection()).count()), COUNT_SPREAD),
                calls(sides),
                Stream.concat(frames(sides, Signal.CPU, CPU_SPREAD), frames(sides, Signal.ALLOC, ALLOCATION_SPREAD))
                        .toList(),
                tail);
    }

    private static List<CallChange> calls(Sides sides) {
        return CallTotal.merge(
                        sides.all().flatMap(run -> run.stats().calls().stream()).toList())
                .stream()
                .map(call -> {
                    Function<EndpointRun, CallTotal> own =
                            run -> run.calls(one -> one.key().equals(call.key()));
                    return new CallChange(
                            call.kind(),
                            call.name(),
                            CallText.shortName(call.name()),
                            call.caller(),
                            sides.of(run -> run.rate(own.apply(run).count()), COUNT_SPREAD),
                            sides.of(
                                    run -> new Change.InRun(
                                            own.apply(run).totalNanos()
                                                    / 1e6
                                                    / run.stats().count(),
                                            run.stats().count(),
                                            (double) own.apply(run).requests()),
                                    CALL_TIME_SPREAD),
                            sides.of(run -> run.rate(own.apply(run).requests()), COUNT_SPREAD));
                })
                .sorted(Comparator.comparingDouble(call -> -Math.abs(call.msPerRequest.added())))
                .limit(MAX_ROWS)
                .toList();
    }

    /** A place differs more between identical JVMs than the whole does, since the JIT inlines differently. */
    private static Stream<FrameChange> frames(Sides sides, String type, double spread) {
        Double whole =
                sides.of(run -> run.cost(type, EndpointRun.WHOLE), spread).before();
        double movable = Spread.of(type).movable() * Measures.orZero(whole);
        return sides.all()
                .flatMap(run -> run.costs().getOrDefault(type, Map.of()).keySet().stream())
                .filter(place -> !place.equals(EndpointRun.WHOLE))
                .distinct()
                .map(place ->
                        new FrameChange(type, place, sides.of(run -> run.cost(type, place), 1.5 * spread, movable)))
                .filter(frame -> frame.perRequest.beyondNoise())
                .sorted(Comparator.comparingDouble(frame -> -Math.abs(frame.perRequest.added())))
                .limit(MAX_ROWS / 2);
    }
}
