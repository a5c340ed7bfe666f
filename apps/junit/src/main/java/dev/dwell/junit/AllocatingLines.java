package dev.dwell.junit;

import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.function.Executable;

/** Finds the lines that allocate. JFR sees only the object that fills a thread's buffer, so the block is repeated until many have. */
final class AllocatingLines {
    private static final long MAX_NANOS = 1_000_000_000;
    private static final long ENOUGH_BYTES = 128 << 20;
    private static final int LINES = 5;
    private static final String NEW_BUFFER = "jdk.ObjectAllocationInNewTLAB";

    private AllocatingLines() {}

    static String of(Executable block, long limit) {
        try (Recording recording = new Recording()) {
            recording.enable(NEW_BUFFER).withStackTrace();
            recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
            recording.start();
            String remark = repeat(block, limit);
            recording.stop();
            Path file = Files.createTempFile("dwell-", ".jfr");
            try {
                recording.dump(file);
                return remark + lines(RecordingFile.readAllEvents(file));
            } finally {
                Files.delete(file);
            }
        } catch (IOException | IllegalStateException e) {
            return "The lines could not be recorded: " + e;
        }
    }

    private static String repeat(Executable block, long limit) {
        long start = System.nanoTime();
        try {
            long second = Allocations.bytesAllocatedBy(block);
            // A large share of the heap is not risked on a block that keeps what it allocates.
            long most = Math.min(ENOUGH_BYTES, Runtime.getRuntime().maxMemory() / 8);
            long bytes = second;
            while (bytes < most && System.nanoTime() - start < MAX_NANOS) {
                bytes += Allocations.bytesAllocatedBy(block);
            }
            return second > limit
                    ? ""
                    : "A second run allocated " + Units.size((double) second)
                            + ", so the excess comes from first use, such as loading classes or filling a cache.\n";
        } catch (Exception | AssertionError e) {
            return "It failed when it was run again: " + e + "\n";
        }
    }

    private static String lines(List<RecordedEvent> events) {
        Map<String, Long> bytes = new HashMap<>();
        for (RecordedEvent event : events) {
            if (event.getEventType().getName().startsWith("jdk.ObjectAllocation")
                    && event.hasField("allocationSize")
                    && event.getThread() != null
                    && event.getThread().getJavaThreadId()
                            == Thread.currentThread().getId()
                    && event.getStackTrace() != null) {
                long weight = event.getLong(
                        event.getEventType().getName().equals(NEW_BUFFER) ? "tlabSize" : "allocationSize");
                event.getStackTrace().getFrames().stream()
                        .takeWhile(frame -> !frame.getMethod()
                                .getType()
                                .getName()
                                .matches("dev\\.dwell\\.junit\\.Allocat(ions|ingLines)"))
                        .filter(frame -> AppFrames.DEFAULT.owns(
                                        Frame.java(frame.getMethod().getType().getName() + "."))
                                && !frame.getMethod()
                                        .getType()
                                        .getName()
                                        .equals(MaxAllocationExtension.class.getName()))
                        .findFirst()
                        .ifPresent(frame -> bytes.merge(place(frame), weight, Long::sum));
            }
        }
        double total = bytes.values().stream().mapToLong(Long::longValue).sum();
        return bytes.isEmpty()
                ? "Too little was allocated to tell by which lines."
                : bytes.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .limit(LINES)
                        .map(line -> "  " + Math.round(100 * line.getValue() / total) + "% at " + line.getKey())
                        .collect(Collectors.joining("\n", "Sampled when it was run again:\n", ""));
    }

    /** As in a stack trace, so that an IDE makes a link of it. */
    private static String place(RecordedFrame frame) {
        String type = frame.getMethod().getType().getName();
        String file = type.substring(type.lastIndexOf('.') + 1).replaceAll("\\$.*", "") + ".java";
        return new StackTraceElement(type, frame.getMethod().getName(), file, frame.getLineNumber()).toString();
    }
}
