package dev.dwell.agent.sample;

import dev.dwell.agent.request.Ticker;
import java.util.Set;
import java.util.TreeSet;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;

/** JFR's sampler of objects that stay alive. It follows them for as long as one recording has it on, and writes them into each snapshot. */
final class OldObjects {
    static final String EVENT = "jdk.OldObjectSample";
    static final Set<String> TYPES = Set.of(Types.HEAP, Types.HEAP_PATHS);

    /** Writing them takes 8 to 190 ms. */
    private static final long EVERY_NANOS = 4_000_000_000L;

    final long start = Ticker.now();

    /** The types that were written in this interval. */
    final Set<String> written = new TreeSet<>();

    long walkNanos;
    private final Recording recording;
    private Set<String> types = Set.of();
    private boolean walk;
    private long lastWrite;

    OldObjects(Recording recording) {
        this.recording = recording;
        setCutoff("0 ns");
    }

    private void setCutoff(String longestWalk) {
        recording.enable(EVENT).withStackTrace().with("cutoff", longestWalk);
    }

    void close() {
        recording.disable(EVENT);
    }

    void record(Set<String> wanted) {
        types = wanted;
    }

    void walkNext() {
        walk = types.contains(Types.HEAP_PATHS);
    }

    /** Decides what this interval is to have. At the JVM's exit, JFR writes the objects by itself. */
    void cut(boolean exiting) {
        written.clear();
        if (types.contains(Types.HEAP) && (exiting || walk || Ticker.now() - lastWrite >= EVERY_NANOS)) {
            written.add(Types.HEAP);
            lastWrite = Ticker.now();
        }
        if (walk && !exiting) {
            written.add(Types.HEAP_PATHS);
        }
        walk = false;
    }

    Recording takeSnapshot() {
        if (!written.contains(Types.HEAP_PATHS)) {
            return FlightRecorder.getFlightRecorder().takeSnapshot();
        }
        setCutoff("infinity");
        long began = Ticker.now();
        try {
            return FlightRecorder.getFlightRecorder().takeSnapshot();
        } finally {
            walkNanos = Ticker.now() - began;
            setCutoff("0 ns");
        }
    }
}
