package dev.dwell.cli.record;

import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.host.Reading;
import dev.dwell.host.ResourceReader;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The memory and threads that a JVM has left for the agent, as seen from outside. What cannot be read counts as unlimited. */
public record Headroom(double heapBytes, double containerBytes, double addressBytes, double threads, boolean hasAgent) {
    private static final double AGENT_HEAP_BYTES = 12 << 20;

    /** A first attach adds 40 to 70 MB to a small program, and about 85 MB to a busy Spring Boot service. */
    private static final double FIRST_ATTACH_BYTES = 100 << 20;

    /** For JFR, and for the copy of the jar where {@code /tmp} is in memory. */
    private static final double BESIDE_AGENT_BYTES = 32 << 20;

    /** For the agent and JFR, and some to spare for the application. */
    private static final int AGENT_THREADS = 20;

    public static Headroom of(long pid) throws IOException {
        ResourceReader reader = new ResourceReader(Path.of("/"), Long.toString(pid));
        Reading jvm = new Reading(System.nanoTime());
        reader.readJvm(jvm);
        return new Headroom(
                jvm.levels().getOrDefault(JvmMemory.MAX_HEAP, Double.POSITIVE_INFINITY)
                        - jvm.levels().getOrDefault(JvmMemory.COLLECTED, 0.0),
                reader.containerMemoryLeft(),
                reader.addressSpaceLeft(),
                reader.threadsLeft(),
                PsCommand.hasAgent(pid));
    }

    /** Why loading the agent might harm the JVM; null if it should not. */
    public @Nullable String shortage() {
        if (heapBytes < AGENT_HEAP_BYTES) {
            return "the heap has " + Units.size(heapBytes) + " left, and the agent might fill it";
        }
        double neededBytes = hasAgent ? BESIDE_AGENT_BYTES : FIRST_ATTACH_BYTES;
        if (containerBytes < neededBytes) {
            return "the JVM's container has " + Units.size(containerBytes)
                    + " of memory left, and the agent might get it killed";
        }
        if (addressBytes < neededBytes) {
            return "ulimit -v leaves the JVM " + Units.size(addressBytes)
                    + " of address space, and the agent might crash it";
        }
        return threads < AGENT_THREADS
                ? "the JVM has room for " + (long) threads + " more threads, and the agent might leave it none"
                : null;
    }
}
