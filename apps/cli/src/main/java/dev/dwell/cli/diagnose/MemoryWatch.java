package dev.dwell.cli.diagnose;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.record.Headroom;
import dev.dwell.cli.record.Recorder;
import dev.dwell.cli.record.TemporaryFolder;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.answer.Reports;
import dev.dwell.core.diagnose.Evidence;
import dev.dwell.core.diagnose.MemoryReport;
import dev.dwell.core.memory.JvmMemory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;

/** Watches a JVM's memory: first from outside, to see which samplers it needs and can bear, and then with the agent. */
final class MemoryWatch {
    private static final long SHORTEST_NANOS = 5_000_000_000L;
    private static final long LONGEST_OUTSIDE_NANOS = 30_000_000_000L;

    /** The heap that the agent needs free with JFR, which finds the paths. */
    private static final double JFR_BYTES = 24 << 20;

    private static final double GROWN_BYTES = 64 << 10;
    private static final List<String> OUTSIDE_HEAP =
            List.of("malloc", "metaspace", "thread-stacks", JvmMemory.UNEXPLAINED);

    private final LiveProcess process;
    private final long nanos;
    private final boolean paths;
    private final List<Note> notes = new ArrayList<>();

    MemoryWatch(LiveProcess process, long nanos, boolean paths) {
        if (nanos < SHORTEST_NANOS) {
            throw new BadInputException("--duration is from 5s to 24h");
        }
        this.process = process;
        this.nanos = nanos;
        this.paths = paths;
    }

    MemoryReport report(SourceOptions source, Future<Boolean> interrupted) throws IOException, InterruptedException {
        long outsideNanos = Math.max(2_000_000_000L, Math.min(LONGEST_OUTSIDE_NANOS, nanos / 6));
        Recorder recorder = new Recorder(process.pid(), nanos - outsideNanos);
        new Terminal()
                .status("Watching " + process.pid() + " from outside for " + Units.duration((double) outsideNanos)
                        + ".");
        ResourceWatch watch = new ResourceWatch(process).withParts();
        JvmMemory outside = new JvmMemory(watch.watch(outsideNanos, done -> {}, interrupted::isDone));
        notes.addAll(watch.notes());
        Headroom room = Headroom.of(process.pid());
        String obstacle = interrupted.isDone() ? "the command was stopped early" : room.shortage();
        if (obstacle != null) {
            return unsampled(outside, obstacle);
        } else if (paths && room.heapBytes() < JFR_BYTES) {
            notes.add(new Note("no-paths", "No path was looked for: the heap has too little room for JFR."));
        }
        boolean grown = OUTSIDE_HEAP.stream()
                .anyMatch(part -> JvmMemory.growth(outside.partPoints(List.of(part)), 0) >= GROWN_BYTES);
        Map<String, String> settings = Map.of(
                "events",
                grown ? "heap,native" : "heap",
                "hooks",
                "explicit-gc",
                "heap.paths",
                Boolean.toString(paths && room.heapBytes() >= JFR_BYTES),
                "record.collections",
                paths ? "FULL" : "CONCURRENT");
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Path file = folder.path().resolve("recording.dwell");
            try {
                recorder.quietly().record(settings, file, interrupted);
            } catch (BadInputException e) {
                return unsampled(outside, String.valueOf(e.getMessage()));
            }
            Answers answers = source.open(List.of(file.toString()));
            Evidence evidence = new Reports(requireNonNull(answers.files())).memoryEvidence(answers.question(), notes);
            return MemoryReport.of(evidence.until(Long.MAX_VALUE), notes);
        }
    }

    private MemoryReport unsampled(JvmMemory outside, String reason) {
        notes.add(new Note("not-sampled", "Nothing was sampled, so no line is known: " + reason + "."));
        return MemoryReport.of(Evidence.ofUsage(List.of(outside.readings())), notes);
    }
}
