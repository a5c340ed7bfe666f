package dev.dwell.server.ingest;

import dev.dwell.protocol.v1.Batch;
import java.util.concurrent.CompletableFuture;

/** Where accepted batches go: a store, or a log from which workers fill a store. */
public interface Intake extends AutoCloseable {
    /**
     * May block. Fails, at once or later, with {@link BadInputException} if the batch can never be taken, and with
     * {@link UnavailableException} if it should be sent again.
     *
     * @return completes once the batch is durable, with whether it is known to have been taken before
     */
    CompletableFuture<Boolean> accept(Batch batch);

    /** Likewise, for a batch whose encoding is at hand. */
    default CompletableFuture<Boolean> accept(Batch batch, byte[] encoded) {
        return accept(batch);
    }

    /** Throws unless a batch could be taken just now. */
    void check();

    /** Finishes what was accepted. */
    @Override
    void close();
}
