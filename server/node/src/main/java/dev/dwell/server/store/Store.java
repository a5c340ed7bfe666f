package dev.dwell.server.store;

import dev.dwell.protocol.v1.Batch;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Keeps batches. Any number of threads may read while one writes. A method throws {@link UnavailableException} if the
 * store cannot work just now, and {@link TooHeavyException} if a question passes a limit. After a
 * {@link NewGapException} the question can be asked again at once.
 */
public interface Store extends AutoCloseable {
    /** The longest that one statement of a query may run. */
    Duration QUERY_TIME = Duration.ofSeconds(30);

    /**
     * Returns once the batches are durable and visible, each wholly or not at all.
     *
     * @param batches no two with one id
     * @return the ids that were already stored, and so changed nothing
     */
    Set<BatchId> write(List<DecodedBatch> batches);

    /** Every service, with the time for which it has data. */
    List<ServiceSpan> services();

    /** One entry for each instance with a batch that ends in the selection. It counts the batches that are wholly inside. */
    List<InstanceActivity> instances(Selection selection);

    /** The totals of the profiles that overlap the selection's time, whatever its labels. */
    List<Tally> tallies(Selection selection);

    /** Which steps, counted from the selection's start, some profile of these series overlaps. */
    BitSet recordedSteps(Selection selection, Set<Series> series, long stepMs);

    /** Sums the matching samples by the query's dimensions. */
    void samples(SampleQuery query, SampleSums into);

    /** One part of each batch that ends in the selection and has that part, in no particular order. */
    void parts(Selection selection, StoredPart part, Consumer<Batch> each);

    /** The {@link StoredPart#REQUESTS} of the batches that are partly inside the selection's time. */
    void cutRequestCounts(Selection selection, Consumer<Batch> each);

    /** The {@link StoredPart#STATUS} of each instance's last batch in the selection. */
    List<Batch> latestStatus(Selection selection);

    /** The slow requests that overlap the query's time, the latest first. */
    List<SlowKey> slowRequests(SlowQuery query);

    /** The {@link StoredPart#SLOW} of at least every batch that holds a fragment of these requests of one service. */
    void slowFragments(SlowKey.Group requests, Consumer<Batch> each);

    /** The data that the store has had to leave out. */
    default List<Gap> gaps() {
        return List.of();
    }

    long storedBytes();

    /** Throws if a write would fail just now. */
    void checkWritable();

    @Override
    void close();
}
