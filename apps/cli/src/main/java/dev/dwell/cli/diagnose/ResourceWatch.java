package dev.dwell.cli.diagnose;

import dev.dwell.cli.output.IoErrors;
import dev.dwell.cli.record.Target;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.query.TimeBound;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.threads.DumpedThread;
import dev.dwell.core.threads.ThreadDump;
import dev.dwell.host.JvmReports;
import dev.dwell.host.Reading;
import dev.dwell.host.ResidentParts;
import dev.dwell.host.ResourceReader;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a process's resources at intervals. A JVM is asked for its threads' names and its errors; nothing else is ever attached to. */
final class ResourceWatch {
    /** Readings are spaced so that they take at most this share of a core, however many threads there are. */
    private static final double BUDGET = 0.005;

    /** A trend needs some, even where the budget does not pay for them. */
    private static final int FEWEST_READINGS = 4;

    private static final long LEAST_STEP_NANOS = 1_000_000_000;
    private static final double CROWDED = 0.75;

    private final LiveProcess process;
    private final ResourceReader reader;
    private final Map<Long, String> poolByThread = new HashMap<>();
    private final Map<String, Integer> busyByPool = new HashMap<>();
    private final List<Note> notes = new ArrayList<>();
    private @Nullable LiveDumps jvm;
    private @Nullable LongSummaryStatistics heap;
    private long errors;
    private boolean wasCrowded;

    ResourceWatch(LiveProcess process) throws IOException {
        this.process = process;
        reader = process.resources();
        try {
            if (Target.isJvm(process.pid())) {
                LiveDumps attached = new LiveDumps(process.pid());
                learnNames(attached.platformThreads());
                errors = JvmReports.outOfMemoryErrors(attached.command("VM.info"));
                jvm = attached;
            }
        } catch (BadInputException | AccessDeniedException e) {
            notes.add(new Note(
                    "kernel-names",
                    "Threads have the kernel's short names: "
                            + (e instanceof IOException failure ? IoErrors.describe(failure) : e.getMessage()) + "."));
        }
    }

    private void learnNames(ThreadDump dump) {
        for (DumpedThread thread : dump.threads()) {
            poolByThread.put(thread.kernelId(), thread.pool());
            if (thread.isWorker()) {
                busyByPool.merge(thread.pool(), thread.isIdle() ? 0 : 1, Integer::sum);
            }
        }
    }

    /** With the resident memory split into parts, which takes the kernel some 10 ms for each gigabyte. */
    ResourceWatch withParts() throws IOException {
        heap = jvm == null ? null : JvmReports.heapAddresses(jvm.command("GC.heap_info"));
        return this;
    }

    List<Note> notes() {
        return notes;
    }

    /** Watches until the time is up, the process ends, or it is told to stop. Even then it covers a second. */
    List<Usage> watch(long nanos, DoubleConsumer progress, BooleanSupplier stopped) throws InterruptedException {
        List<Usage> usage = new ArrayList<>();
        long before = System.nanoTime();
        Reading last = read();
        long start = System.nanoTime();
        for (long now = start;
                now - start < nanos && (usage.isEmpty() || !stopped.getAsBoolean());
                now = System.nanoTime()) {
            long affordable = Math.min((long) ((now - before) / BUDGET), nanos / FEWEST_READINGS);
            long step = Math.max(Math.max(LEAST_STEP_NANOS, nanos / 600), affordable);
            long left = nanos - (now - start);
            for (long until = now + (left < step * 3 / 2 ? left : step); now < until; now = System.nanoTime()) {
                progress.accept((double) (now - start) / nanos);
                TimeUnit.NANOSECONDS.sleep(Math.min(until - now, LEAST_STEP_NANOS));
                if (stopped.getAsBoolean()) {
                    until = now;
                }
            }
            before = now;
            Reading next = read();
            // A process that has ended, and even one that is not yet reaped, has no memory.
            if (!next.levels().containsKey("memory.rss.bytes") && last.levels().containsKey("memory.rss.bytes")) {
                notes.add(new Note("process-ended", "The process ended while it was watched."));
                break;
            }
            usage.add(new Usage(
                    TimeBound.at(Instant.now()).nanos(),
                    next.nanosSince(last),
                    next.amountsSince(last),
                    next.levels(),
                    next.unavailable()));
            last = next;
        }
        if (usage.isEmpty()) {
            throw new BadInputException("process " + process.pid() + " ended before it could be measured");
        }
        return usage;
    }

    private Reading read() {
        Reading reading = reader.read(
                (id, kernelName) -> poolByThread.computeIfAbsent(id, unknown -> DumpedThread.poolOf(kernelName)));
        reader.readJvm(reading);
        busyByPool.forEach((pool, busy) -> reading.level("pool.busy:" + pool, busy));
        Map<String, Double> levels = reading.levels();
        LiveDumps attached = jvm;
        if (attached != null) {
            double left = levels.getOrDefault("heap.collected.bytes", levels.getOrDefault("heap.used.bytes", 0.0));
            // Asking takes the JVM 10 ms, so only while its heap is nearly full, and just after.
            boolean crowded = left >= CROWDED * levels.getOrDefault("heap.max.bytes", Double.MAX_VALUE);
            if (errors == 0 && (crowded || wasCrowded)) {
                countErrors(attached);
            }
            wasCrowded = crowded;
            reading.level("memory.out-of-memory-errors", (double) errors);
        }
        LongSummaryStatistics addresses = heap;
        if (addresses != null) {
            reading.attempt(
                    "memory.part.bytes",
                    () -> new ResidentParts(Path.of("/proc", Long.toString(process.pid()), "smaps"), addresses)
                            .withMetaspace(Math.round(levels.getOrDefault("memory.metaspace.bytes", 0.0)))
                            .addTo(reading));
        }
        return reading;
    }

    private void countErrors(LiveDumps attached) {
        try {
            errors = JvmReports.outOfMemoryErrors(attached.command("VM.info"));
        } catch (BadInputException | IOException e) {
            jvm = null; // It has ended.
        }
    }
}
