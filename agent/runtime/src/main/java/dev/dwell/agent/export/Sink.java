package dev.dwell.agent.export;

import dev.dwell.protocol.v1.Batch;

/** Takes batches. */
public interface Sink {
    /** Never throws, and never waits for a network. */
    void accept(Batch batch);

    /** Delivers what is left, but not past a {@link System#nanoTime} deadline, and frees everything. */
    void close(long deadline);
}
