package dev.dwell.core.resources;

import static dev.dwell.core.resources.Measures.orZero;
import static dev.dwell.core.resources.Measures.ratio;

import dev.dwell.core.Units;
import dev.dwell.core.resources.Resource.Cell;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out each resource's row. A resource that the machine shares limits a process only if the process itself is seen to
 * want it: a busy neighbour does not make an idle process the patient. Memory, file descriptors and the heap run out for one
 * JVM at a time, so their utilization is that of the fullest.
 */
public final class ResourceRows {
    public static final String CPU = "cpu";
    public static final String HEAP = "heap";
    public static final String THREAD_POOLS = "thread-pools";

    /** From here on, queues grow quickly with any more load. */
    public static final double FULL = 0.85;

    /** The share of its periods in which a group may be throttled before that counts as a limit. */
    public static final double THROTTLED = 0.25;

    /** The share of time in collection pauses from which the heap is the limit. */
    public static final double GC_BOUND = 0.1;

    private static final double FULL_HEAP = 0.9;

    /** A process that uses fewer CPUs than this is idle. */
    private static final double IDLE = 0.02;

    private static final Cell NO_ERRORS = new Cell(null, "none are counted");

    private final Measures all;

    public ResourceRows(Measures measures) {
        all = measures;
    }

    /** In the order of the table. */
    public List<Resource> rows() {
        return List.of(cpu(), memory(), disk(), network(), descriptors(), heap(), threadPools());
    }

    public @Nullable Double throttledShare() {
        return ratio(all.total("cpu.throttled.periods"), all.total("cpu.periods"));
    }

    public Resource cpu() {
        double used = orZero(all.load("cpu.nanos"));
        Double limit = all.level("cpu.limit");
        Double idle = ratio(all.total("machine.idle.nanos"), all.total("machine.total.nanos"));
        Cell utilization = Cell.of(
                        ratio(all.load("cpu.nanos"), limit),
                        share -> two(used) + " of " + Units.format(Math.round(orZero(limit) * 100) / 100.0, Units.COUNT)
                                + " CPUs",
                        all.reason("cpu.nanos", "cpu.limit"))
                .and(
                        idle == null || all.ofMachine() ? null : 1 - idle,
                        FULL,
                        busy -> "the machine is " + Units.percent(busy) + " busy");
        Cell saturation = Cell.of(
                        all.load("cpu.queue.nanos"),
                        threads -> two(threads) + " threads wait for a CPU",
                        all.reason("cpu.queue.nanos"))
                .and(throttledShare(), 0, share -> "throttled in " + Units.percent(share) + " of periods")
                .and(all.load("cpu.pressure.nanos"), 0.01, share -> "pressure " + Units.percent(share))
                .and(
                        ratio(all.total("machine.steal.nanos"), all.total("machine.total.nanos")),
                        0.001,
                        share -> "steal " + Units.percent(share));
        boolean waits = saturation.orZero() >= 0.25 && saturation.orZero() >= used / 2 && used >= IDLE;
        boolean throttled = orZero(throttledShare()) >= THROTTLED && used >= IDLE;
        return new Resource(
                CPU, utilization, saturation, NO_ERRORS, utilization.orZero() >= FULL || waits || throttled);
    }

    /** A process that has grown to its limit is there now, whatever its average was. */
    private static double memoryUsed(Measures jvm) {
        return Math.max(
                orZero(jvm.level("memory.used.bytes")), jvm.ofMachine() ? 0 : orZero(jvm.latest("memory.used.bytes")));
    }

    private Resource memory() {
        Measures fullest = all.worst(jvm -> orZero(ratio(memoryUsed(jvm), jvm.level("memory.limit.bytes"))));
        double used = memoryUsed(fullest);
        Double limit = fullest.level("memory.limit.bytes");
        Double resident = fullest.level("memory.rss.bytes");
        Cell utilization = Cell.of(
                        fullest.level("memory.used.bytes") == null ? null : ratio(used, limit),
                        share -> Units.size(used) + " of " + Units.size(orZero(limit)),
                        all.reason("memory.used.bytes"))
                .and(resident, 0, bytes -> "RSS " + Units.size(bytes));
        Cell saturation = Cell.of(
                        all.rate("memory.swapped.pages"),
                        pages -> two(pages) + " pages swapped a second",
                        all.reason("memory.swapped.pages"))
                .and(all.rate("memory.major-faults"), 0.5, faults -> two(faults) + " major faults a second")
                .and(all.load("memory.pressure.nanos"), 0.01, share -> "pressure " + Units.percent(share));
        Cell errors = Cell.of(
                all.total("memory.oom-kills"),
                kills -> Units.count(Math.round(kills), "OOM kill"),
                all.reason("memory.oom-kills"));
        boolean faults = orZero(all.rate("memory.major-faults")) >= 50
                && (saturation.orZero() > 0 || orZero(all.load("memory.pressure.nanos")) >= 0.1);
        boolean fills = utilization.orZero() >= 0.95 && (all.ofMachine() || orZero(resident) >= used / 2);
        return new Resource(
                "memory",
                utilization,
                saturation,
                errors,
                faults || fills || (all.ofMachine() && saturation.orZero() >= 100));
    }

    private Resource disk() {
        String busiest = heaviest("disk.busy.nanos", device -> orZero(all.load("disk.busy.nanos:" + device)));
        Double busy = all.load("disk.busy.nanos:" + busiest);
        Cell utilization = Cell.of(
                        busy == null ? null : Math.min(1, busy),
                        share -> busiest + " is the busiest",
                        all.reason("disk.busy.nanos"))
                .and(all.rate("disk.own.bytes"), -1, bytes -> "the process moves " + Units.size(bytes) + "/s");
        Cell saturation = Cell.of(
                        all.load("disk.queue.nanos:" + busiest),
                        depth -> two(depth) + " requests in flight",
                        all.reason("disk.busy.nanos"))
                .and(all.load("io.pressure.nanos"), 0.01, share -> "pressure " + Units.percent(share));
        Cell errors = Cell.of(
                all.total("disk.errors"),
                count -> Units.count(Math.round(count), "I/O error"),
                "the disks do not count them");
        boolean own = all.ofMachine()
                || orZero(ratio(all.total("disk.own.bytes"), all.total("disk.bytes:" + busiest))) >= 0.2;
        return new Resource("disk", utilization, saturation, errors, own && utilization.orZero() >= FULL);
    }

    private Resource network() {
        ToDoubleFunction<String> traffic = link ->
                Math.max(orZero(all.rate("network.in.bytes:" + link)), orZero(all.rate("network.out.bytes:" + link)));
        String fullest = heaviest(
                "network.speed.bytes",
                link -> orZero(ratio(traffic.applyAsDouble(link), all.level("network.speed.bytes:" + link))));
        String busiest = heaviest("network.in.bytes", traffic);
        Cell utilization = Cell.of(
                        ratio(traffic.applyAsDouble(fullest), all.level("network.speed.bytes:" + fullest)),
                        share -> fullest + " is the fullest",
                        busiest.isEmpty() ? all.reason("network.in.bytes") : "no interface states its speed")
                .and(traffic.applyAsDouble(busiest), 0, bytes -> busiest + " moves " + Units.size(bytes) + "/s");
        Cell saturation = Cell.of(
                all.rate("network.drops"),
                drops -> two(drops) + " packets dropped a second",
                all.reason("network.in.bytes"));
        Double count = Stream.of("network.errors", "network.drops", "network.retransmits")
                .map(all::total)
                .filter(Objects::nonNull)
                .reduce(Double::sum)
                .orElse(null);
        Cell errors = Cell.of(
                count,
                total -> Math.round(total) == 1
                        ? "1 error, drop or retransmit"
                        : whole(total) + " errors, drops and retransmits",
                all.reason("network.in.bytes"));
        boolean lossy = orZero(all.rate("network.retransmits")) >= 10
                && orZero(ratio(all.total("network.retransmits"), all.total("network.segments"))) >= 0.05;
        return new Resource(
                "network",
                utilization,
                saturation,
                errors,
                (all.ofMachine() || orZero(all.load("cpu.nanos")) >= IDLE) && (lossy || utilization.orZero() >= FULL));
    }

    private Resource descriptors() {
        Measures fullest = all.worst(jvm -> orZero(ratio(jvm.level("fd.open"), jvm.level("fd.limit"))));
        Double open = fullest.level("fd.open");
        Double limit = fullest.level("fd.limit");
        Cell utilization = Cell.of(
                ratio(open, limit),
                share -> whole(orZero(open)) + " of " + whole(orZero(limit)),
                all.reason("fd.open"));
        return new Resource(
                "file-descriptors",
                utilization,
                new Cell(null, "nothing waits: past the limit, opening fails"),
                NO_ERRORS,
                utilization.orZero() >= 0.9);
    }

    /** A full heap is normal just before a collection, so it is judged by what collections leave, and by their pauses. */
    public Resource heap() {
        Measures fullest = all.worst(jvm -> (isHeapFull(jvm) ? 1 : 0)
                + orZero(ratio(jvm.latest("heap.collected.bytes"), jvm.level("heap.max.bytes"))));
        double limit = orZero(fullest.level("heap.max.bytes"));
        Double latest = fullest.latest("heap.collected.bytes");
        double live = orZero(fullest.highest("heap.live.bytes"));
        double worst = orZero(fullest.highest("heap.collected.bytes"));
        Cell utilization = latest == null
                ? Cell.of(
                        ratio(fullest.level("heap.used.bytes"), limit),
                        share -> Units.size(share * limit) + " of " + Units.size(limit)
                                + " on average, garbage included",
                        all.reason("gc.pause.nanos"))
                : Cell.of(
                                ratio(Math.max(latest, live), limit),
                                share -> "the last collection left " + Units.size(latest) + " of " + Units.size(limit),
                                "the heap's limit is not known")
                        .and(worst, 1.05 * latest, bytes -> "the worst left " + Units.size(bytes));
        Double thrown = all.highest("memory.out-of-memory-errors");
        Cell errors = thrown == null
                ? NO_ERRORS
                : new Cell(thrown, thrown == 0 ? "no OutOfMemoryError" : "an OutOfMemoryError since the JVM started");
        Cell saturation = Cell.of(
                all.load("gc.pause.nanos"),
                share -> Units.percent(share) + " of the time in GC pauses",
                all.reason("gc.pause.nanos"));
        return new Resource(
                HEAP, utilization, saturation, errors, isHeapFull(fullest) || saturation.orZero() >= GC_BOUND);
    }

    private static boolean isHeapFull(Measures jvm) {
        boolean ranOut = orZero(jvm.highest("memory.out-of-memory-errors")) > 0;
        double held = Math.max(
                orZero(jvm.highest("heap.live.bytes")), ranOut ? orZero(jvm.highest("heap.collected.bytes")) : 0);
        return orZero(ratio(held, jvm.level("heap.max.bytes"))) >= FULL_HEAP;
    }

    /** Busy workers alone do not show that work is queued behind them, so only a pool whose queue is seen can limit. */
    private Resource threadPools() {
        List<PoolUsage> pools = PoolUsage.all(all);
        PoolUsage starved =
                pools.stream().filter(PoolUsage::starved).findFirst().orElse(null);
        PoolUsage busiest = starved != null ? starved : most(pools, PoolUsage::utilization);
        Cell utilization = busiest == null
                ? new Cell(null, "unavailable: no pool of Java workers was seen")
                : new Cell(
                        busiest.utilization(), busiest.name() + (starved == null ? " is the busiest" : " is starved"));
        PoolUsage longest = starved != null ? starved : most(pools, PoolUsage::queued);
        String slowest = heaviest("pool.queue.nanos", pool -> orZero(all.load("pool.queue.nanos:" + pool)));
        Cell saturation = longest != null
                ? new Cell(
                        longest.queued(),
                        orZero(longest.queued()) == 0
                                ? "no task was seen waiting"
                                : longest.queueInWords(longest.name()))
                : Cell.of(
                        all.load("pool.queue.nanos:" + slowest),
                        threads -> two(threads) + " threads of " + slowest + " wait for a CPU",
                        all.reason("cpu.queue.nanos"));
        PoolUsage rejecting = most(pools, PoolUsage::rejections);
        double rejections =
                pools.stream().mapToDouble(pool -> orZero(pool.rejections())).sum();
        Cell errors = rejecting == null
                ? new Cell(null, "unavailable: only the agent's hooks see queues and rejections")
                : new Cell(rejections, Units.count(Math.round(rejections), "task") + " rejected")
                        .and(rejecting.rejections(), 0, count -> whole(count) + " by " + rejecting.name());
        return new Resource(THREAD_POOLS, utilization, saturation, errors, starved != null);
    }

    private static @Nullable PoolUsage most(List<PoolUsage> pools, Function<PoolUsage, @Nullable Double> figure) {
        return pools.stream()
                .filter(pool -> figure.apply(pool) != null)
                .max(Comparator.comparingDouble(pool -> orZero(figure.apply(pool))))
                .orElse(null);
    }

    private String heaviest(String measure, ToDoubleFunction<String> weight) {
        return all.parts(measure).stream()
                .max(Comparator.comparingDouble(weight))
                .orElse("");
    }

    private static String two(double value) {
        return Units.fixed(value, value >= 100 ? 0 : 2);
    }

    private static String whole(double value) {
        return Units.count(Math.round(value));
    }
}
