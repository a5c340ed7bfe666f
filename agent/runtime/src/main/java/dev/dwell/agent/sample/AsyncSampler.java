package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.request.Ticker;
import dev.dwell.jfr.FreedAddresses;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs async-profiler and steers its rates. A run lasts over several batches where it can, since each start sets every
 * thread's timer back, and so loses the CPU time that the thread has used since its last sample.
 */
final class AsyncSampler {
    private static final long WALL_NANOS = 50_000_000;
    private static final long WALL_NANOS_PER_THREAD = 1_000_000;

    private static final int HEADER_START_NANOS = 32;
    private static final int HEADER_START_TICKS = 48;

    /** Events other than CPU and wall samples, a second, at which the rates are reviewed ahead of time. */
    private static final int FLOOD_PER_SECOND = 1200;

    /** A short program or a recording needs many allocation samples. After this long they follow the CPU in use. */
    private static final long CLOSE_NANOS = 60_000_000_000L;

    private static final double ALLOC_PER_SECOND = 200;

    /** On a deep stack one takes 0.1 ms, and 0.6 ms with cold caches: about 1% of the application's own work. */
    private static final double ALLOC_PER_CPU_SECOND = 25;

    private static final long LEAST_LOCK_NANOS = 100_000;

    /** A healthy service waits a millisecond a second for locks, which is not worth as many samples as its CPU time. */
    private static final long LEAST_STEADY_LOCK_NANOS = 2_000_000;

    /** A run that follows memory bears this many times as much, since the compilers' calls of malloc come in bursts. */
    private static final int PATIENCE = 8;

    /** A prime, since async-profiler counts the bytes without jitter. */
    private static final long LEAST_NATIVE_BYTES = 8191;

    private static final String LIVE_EVENT = "profiler.LiveObject";

    private final ScratchFolders folders;
    private final LateStacks lateStacks;
    private final Map<String, AdaptiveInterval> intervals = new HashMap<>();

    /** Asking costs a reading of the cgroup's files. */
    private int processors;

    private @Nullable AsyncRun run;
    private long lastBreak;
    private long closeUntil;
    private long liveInterval;
    private CpuRate cpuRate;
    private boolean timerGivenUp;

    /** It stays set, or perf events would take back the file descriptors that leaving them has freed. */
    private boolean timerRequired;

    AsyncSampler(ScratchFolders folders, CpuRate cpuRate, LateStacks lateStacks) {
        this.lateStacks = lateStacks;
        this.folders = folders;
        this.cpuRate = cpuRate;
        intervals.put(Types.LOCK, new AdaptiveInterval(LEAST_LOCK_NANOS, 100));
        intervals.put(Types.NATIVE, new AdaptiveInterval(LEAST_NATIVE_BYTES, 300));
        sampleClosely();
    }

    /** For the runs that start from now on. */
    void setCpuRate(CpuRate rate) {
        cpuRate = rate;
    }

    /** That of the present run. */
    long cpuIntervalNanos() {
        long next = cpuRate.intervalNanos(isSteady());
        return run == null ? next : run.command.intervals.getOrDefault(Types.CPU, next);
    }

    /** Whether the present run samples CPU, with a timer unless that was given up. */
    boolean prefersTimer() {
        return run != null && run.command.types.contains(Types.CPU) && cpuRate.prefersTimer;
    }

    /** For the runs that start from now on. False if it was given up before. */
    boolean giveUpTimer() {
        boolean first = !timerGivenUp;
        timerGivenUp = true;
        return first;
    }

    void setLiveInterval(long bytes) {
        liveInterval = bytes;
    }

    /** Whether the run must go on if it can. */
    boolean followsMemory() {
        return run != null && run.command.followsMemory();
    }

    double freesFill() {
        return run == null ? 0 : run.freesFill();
    }

    void sampleClosely() {
        if (isSteady()) {
            intervals.put(Types.ALLOC, new AdaptiveInterval(256 << 10, ALLOC_PER_SECOND));
        }
        closeUntil = Ticker.now() + CLOSE_NANOS;
    }

    boolean isSteady() {
        return Ticker.now() >= closeUntil;
    }

    /** Takes how many CPUs the process kept busy in the last interval. */
    void setLoad(double cores) {
        double affordable = Math.min(ALLOC_PER_SECOND, cores * ALLOC_PER_CPU_SECOND);
        intervalOf(Types.ALLOC).aimAt(isSteady() ? affordable : ALLOC_PER_SECOND);
    }

    /**
     * At most one of the types may be CPU or a perf event. {@code avoidSigprof} leaves that signal to another. Throws an
     * unchecked exception if async-profiler refuses.
     */
    void start(Set<String> types, boolean avoidSigprof) throws IOException {
        run = AsyncRun.start(command(types, avoidSigprof), folders.withRoom().get(0));
        lastBreak = run.start;
        lateStacks.setFiltering(run.command.isFiltered());
        processors = Runtime.getRuntime().availableProcessors();
    }

    private AsyncCommand command(Set<String> types, boolean avoidSigprof) {
        Map<String, Long> rates = new HashMap<>();
        boolean follows = types.contains(Types.LIVE) || types.contains(Types.NATIVE);
        long wallNanos = lateStacks.isInDemand() && !follows ? LateStacks.INTERVAL_NANOS : 0;
        for (String type : types) {
            if (type.equals(Types.WALL)) {
                wallNanos = Math.max(WALL_NANOS, Daemons.platformThreadCount() * WALL_NANOS_PER_THREAD);
            } else if (type.equals(Types.CPU)) {
                rates.put(type, cpuRate.intervalNanos(isSteady()));
            } else if (type.equals(Types.ALLOC) && types.contains(Types.LIVE)) {
                rates.put(type, liveInterval);
            } else if (type.equals(Types.LOCK) && isSteady()) {
                rates.put(
                        type, Math.max(LEAST_STEADY_LOCK_NANOS, intervalOf(type).value()));
            } else if (!type.equals(Types.LIVE)) {
                rates.put(type, intervalOf(type).value());
            }
        }
        boolean timer = cpuRate.prefersTimer && !timerGivenUp;
        timerRequired = timerRequired || (!timer && cpuRate.requiresTimer());
        // A timer also misses work when something else has taken SIGPROF, which must not be taken back.
        return new AsyncCommand(types, rates, timer || timerRequired, avoidSigprof || timerGivenUp, wallNanos);
    }

    boolean recordsLocks() {
        return run != null && run.command.types.contains(Types.LOCK);
    }

    long lastBreak() {
        return lastBreak;
    }

    /** Whether samples come so fast that the rates should not wait for the end of the interval. */
    boolean isFlooded() {
        if (run == null) {
            return false;
        }
        long wallNanos = run.command.wallNanos;
        double steadyPerSecond = processors * 1e9 / cpuIntervalNanos()
                + (wallNanos > 0 ? Daemons.platformThreadCount() * 1e9 / wallNanos : 0);
        return run.sampleRate() > steadyPerSecond + FLOOD_PER_SECOND * (followsMemory() ? PATIENCE : 1);
    }

    /** Whether new stacks are being lost, until a new run. */
    boolean isOutOfStackMemory() {
        return run != null && run.isOutOfStackMemory();
    }

    /** Whether the watchdog wants wall samples that only a new run can take. */
    boolean lacksWallSamples() {
        return run != null && run.command.wallNanos == 0 && !followsMemory() && lateStacks.isInDemand();
    }

    /** Ends a chunk and samples on. Null if a new run is needed, as for other rates. */
    AsyncRun.@Nullable Chunk split() throws IOException {
        if (run == null || run.mustEnd()) {
            return null;
        }
        if (run.command.followsMemory()) {
            return run.split();
        }
        return run.command.text.equals(command(run.command.types, run.command.avoidSigprof).text) ? run.split() : null;
    }

    /** Stops sampling. The result is read separately, so that the next run need not wait for that. */
    AsyncRun.@Nullable Chunk stop() throws IOException {
        AsyncRun stopped = run;
        run = null;
        lateStacks.setFiltering(false);
        if (stopped == null) {
            return null;
        }
        AsyncRun.Chunk chunk = stopped.stop();
        lastBreak = Ticker.now();
        return chunk.bytes.length == 0 ? null : chunk;
    }

    /** Reads a chunk, and sets the rates of the runs that start afterwards. */
    Recorded read(AsyncRun.Chunk chunk, Mounts mounts) throws IOException {
        AsyncCommand command = chunk.command;
        CarrierLockFilter locks = new CarrierLockFilter(command.typeByEvent, mounts);
        Recorded recorded = new Recorded(
                chunk.bytes, command.typeByEvent, Set.of(AsyncRun.SETTING_EVENT), locks, chunk.settings, false, false);
        // With clock=monotonic the chunk's ticks are System.nanoTime.
        ByteBuffer header = ByteBuffer.wrap(chunk.bytes);
        recorded.clock.match(
                header.getLong(HEADER_START_NANOS), Ticker.fromNanoTime(header.getLong(HEADER_START_TICKS)));
        if (command.wallNanos > 0 && lateStacks.wasWantedSince(chunk.start)) {
            lateStacks.add(new WallStacks(chunk.bytes, recorded.clock, command.wallNanos));
        }
        recorded.nanos = chunk.nanos;
        recorded.runStart = chunk.run.start;
        recorded.allocInterval = command.intervals.getOrDefault(Types.ALLOC, 0L);
        command.intervals.forEach((type, used) -> {
            if (!type.equals(Types.CPU) && !type.equals(Types.NATIVE)) {
                long samples = recorded.samples(type) + (type.equals(Types.LOCK) ? locks.removed() : 0);
                intervalOf(type).observe(used, samples, chunk.nanos);
            }
        });
        return recorded;
    }

    /** What its run has allocated and not freed. Null if it does not follow that. */
    @Nullable
    Recorded readUnfreed(AsyncRun.Chunk chunk) throws IOException {
        Long interval = chunk.command.intervals.get(Types.NATIVE);
        if (interval == null) {
            return null;
        }
        intervalOf(Types.NATIVE).observe(interval, chunk.run.unfreed.add(chunk.bytes), chunk.nanos);
        return Recorded.level(
                chunk.run.unfreed.chunks(), FreedAddresses.MALLOC, Set.of(Types.NATIVE), new byte[0], false);
    }

    /** The objects that its run sampled and that are still there. Null unless it is the last chunk of a run that follows them. */
    @Nullable
    Recorded readLive(AsyncRun.Chunk chunk) throws IOException {
        if (!chunk.last || !chunk.command.types.contains(Types.LIVE)) {
            return null;
        }
        Recorded live = Recorded.level(chunk.bytes, LIVE_EVENT, Set.of(Types.HEAP), chunk.settings, false);
        live.sampledFrom = chunk.run.start;
        live.writtenAt = chunk.start + chunk.nanos;
        return live;
    }

    private AdaptiveInterval intervalOf(String type) {
        return intervals.computeIfAbsent(type, event -> new AdaptiveInterval(PerfEvents.leastInterval(event), 300));
    }
}
