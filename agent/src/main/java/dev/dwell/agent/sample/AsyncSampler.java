package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.PrivateFiles;
import dev.dwell.agent.request.Ticker;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import one.profiler.AsyncProfiler;
import org.jspecify.annotations.Nullable;

/** Runs async-profiler for one interval at a time. Each run is one JFR chunk that names the rates in force. */
final class AsyncSampler {
    private static final long WALL_NANOS = 50_000_000;
    private static final long WALL_NANOS_PER_THREAD = 1_000_000;
    /** For CPU and for wall samples. Given only one, both engines use it, and the CPU's handler is replaced. */
    private static final String SPARE_SIGNALS = "40/41";

    private static final int HEADER_START_NANOS = 32;
    private static final int HEADER_START_TICKS = 48;

    /** Events other than CPU and wall samples, a second, at which the rates are reviewed ahead of time. */
    private static final int FLOOD_PER_SECOND = 1200;

    /** A short program or a recording needs many allocation samples. After this long they follow the CPU in use. */
    private static final long CLOSE_NANOS = 60_000_000_000L;

    private static final double ALLOC_PER_SECOND = 200;
    private static final double LEAST_ALLOC_PER_SECOND = 5;

    /** One takes about 0.1 ms on a deep stack, so this is half a percent of the application's own work. */
    private static final double ALLOC_PER_CPU_SECOND = 50;

    private final ScratchFolders folders;
    private final LateStacks lateStacks;
    private final long cpuIntervalNanos;
    private final Map<String, AdaptiveInterval> intervals = new HashMap<>();
    private @Nullable Run run;
    private long lastBreak;
    private long closeUntil;

    AsyncSampler(ScratchFolders folders, long cpuIntervalNanos, LateStacks lateStacks) {
        this.lateStacks = lateStacks;
        this.folders = folders;
        this.cpuIntervalNanos = cpuIntervalNanos;
        intervals.put(Types.LOCK, new AdaptiveInterval(100_000, 100));
        sampleClosely();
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
        double affordable = Math.max(LEAST_ALLOC_PER_SECOND, Math.min(ALLOC_PER_SECOND, cores * ALLOC_PER_CPU_SECOND));
        intervalOf(Types.ALLOC).aimAt(isSteady() ? affordable : ALLOC_PER_SECOND);
    }

    /**
     * At most one of the types may be CPU or a perf event. {@code avoidSigprof} leaves that signal to another. Throws an
     * unchecked exception if async-profiler refuses.
     */
    void start(Set<String> types, boolean avoidSigprof) throws IOException {
        Map<String, String> typeByEvent = new HashMap<>();
        StringBuilder command = new StringBuilder("start,jfr,jfropts=7,loglevel=none,clock=monotonic,jstackdepth=4096")
                .append(",chunksize=1g,chunktime=1000h");
        boolean filtered = !types.contains(Types.WALL) && lateStacks.isInDemand();
        long wallNanos = filtered ? LateStacks.INTERVAL_NANOS : 0;
        command.append(filtered ? ",filter" : "");
        for (String type : types) {
            if (type.equals(Types.ALLOC)) {
                command.append(",alloc=").append(intervalOf(type).value());
                typeByEvent.put("jdk.ObjectAllocationInNewTLAB", type);
                typeByEvent.put("jdk.ObjectAllocationOutsideTLAB", type);
            } else if (type.equals(Types.LOCK)) {
                command.append(",lock=").append(intervalOf(type).value());
                typeByEvent.put("jdk.JavaMonitorEnter", type);
                typeByEvent.put("jdk.ThreadPark", type);
            } else if (type.equals(Types.WALL)) {
                wallNanos = Math.max(WALL_NANOS, threadCount() * WALL_NANOS_PER_THREAD);
                typeByEvent.put(WallStacks.EVENT, type);
            } else {
                boolean cpu = type.equals(Types.CPU);
                command.append(",event=").append(type);
                command.append(",interval=")
                        .append(cpu ? cpuIntervalNanos : intervalOf(type).value());
                command.append(cpu || PerfEvents.ofThisMachine().seesKernel() ? "" : ",alluser");
                command.append(avoidSigprof ? ",signal=" + SPARE_SIGNALS : "");
                typeByEvent.put("jdk.ExecutionSample", type);
            }
        }
        command.append(wallNanos > 0 ? ",wall=" + wallNanos : "");
        // Unlinked as soon as both sides have it open, so that not even a killed JVM leaves it behind.
        Path path = PrivateFiles.createTemporary(folders.withRoom().get(0), "dwell-", ".jfr");
        try {
            RandomAccessFile file = new RandomAccessFile(path.toFile(), "r");
            try {
                AsyncProfiler.getInstance().execute(command + ",file=" + path);
            } catch (IllegalStateException | IllegalArgumentException e) {
                file.close();
                throw e;
            }
            run = new Run(file, typeByEvent, wallNanos);
            lastBreak = run.start;
            lateStacks.setFiltering(filtered);
            for (String type : types) {
                if (intervals.containsKey(type)) {
                    run.intervals.put(type, intervalOf(type).value());
                }
            }
        } finally {
            Files.deleteIfExists(path);
        }
    }

    boolean recordsLocks() {
        return run != null && run.typeByEvent.containsValue(Types.LOCK);
    }

    long lastBreak() {
        return lastBreak;
    }

    /** Whether samples come so fast that the rates should not wait for the end of the interval. */
    boolean isFlooded() {
        if (run == null) {
            return false;
        }
        double steadyPerSecond =
                run.processors * 1e9 / cpuIntervalNanos + (run.wallNanos > 0 ? threadCount() * 1e9 / run.wallNanos : 0);
        double seconds = Math.max(1, (Ticker.now() - run.start) / 1e9);
        return AsyncProfiler.getInstance().getSamples() > (steadyPerSecond + FLOOD_PER_SECOND) * seconds;
    }

    /** Whether the watchdog wants wall samples that only a new run can take. */
    boolean lacksWallSamples() {
        return run != null && run.wallNanos == 0 && lateStacks.isInDemand();
    }

    /** Stops sampling. The result is read separately, so that the next run need not wait for that. */
    @Nullable
    Run stop() throws IOException {
        Run stopped = run;
        run = null;
        lateStacks.setFiltering(false);
        if (stopped != null) {
            try (RandomAccessFile file = stopped.file) {
                finishChunk();
                lastBreak = Ticker.now();
                stopped.nanos = lastBreak - stopped.start;
                stopped.chunk = new byte[Math.toIntExact(file.length())];
                file.readFully(stopped.chunk);
            }
        }
        return stopped;
    }

    private static void finishChunk() throws IOException {
        try {
            AsyncProfiler.getInstance().execute("stop");
        } catch (IllegalStateException e) {
            // When the JVM ends, async-profiler stops by itself and finishes its file.
            if (!Daemons.isJvmExiting()) {
                throw e;
            }
        }
    }

    /** Reads a stopped run, and sets the rates of the runs that start afterwards. */
    Recorded read(Run stopped, Mounts mounts) throws IOException {
        CarrierLockFilter locks = new CarrierLockFilter(stopped.typeByEvent, mounts);
        Recorded recorded =
                new Recorded(stopped.chunk, stopped.typeByEvent, Set.of("jdk.ActiveSetting"), locks, false, false);
        // With clock=monotonic the chunk's ticks are System.nanoTime.
        ByteBuffer header = ByteBuffer.wrap(stopped.chunk);
        recorded.clock.match(
                header.getLong(HEADER_START_NANOS), Ticker.fromNanoTime(header.getLong(HEADER_START_TICKS)));
        if (stopped.wallNanos > 0 && lateStacks.wasWantedSince(stopped.start)) {
            lateStacks.add(new WallStacks(stopped.chunk, recorded.clock, stopped.wallNanos));
        }
        recorded.nanos = stopped.nanos;
        stopped.intervals.forEach((type, used) -> intervalOf(type)
                .observe(
                        used, recorded.samples(type) + (type.equals(Types.LOCK) ? locks.removed() : 0), stopped.nanos));
        return recorded;
    }

    private AdaptiveInterval intervalOf(String type) {
        return intervals.computeIfAbsent(type, event -> new AdaptiveInterval(PerfEvents.leastInterval(event), 300));
    }

    private static int threadCount() {
        return ManagementFactory.getThreadMXBean().getThreadCount();
    }

    /** One interval's run. */
    static final class Run {
        private final RandomAccessFile file;
        private final Map<String, String> typeByEvent;
        private final Map<String, Long> intervals = new HashMap<>();
        private final long wallNanos;
        private final long start = Ticker.now();

        /** Asking costs a reading of the cgroup's files. */
        private final int processors = Runtime.getRuntime().availableProcessors();

        private long nanos;
        private byte[] chunk = new byte[0];

        private Run(RandomAccessFile file, Map<String, String> typeByEvent, long wallNanos) {
            this.wallNanos = wallNanos;
            this.file = file;
            this.typeByEvent = typeByEvent;
        }
    }
}
