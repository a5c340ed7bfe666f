package dev.dwell.server.store;

import dev.dwell.core.source.Interval;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Keeps intervals in the tables that {@link Table} lists, and their samples in a form of its own. Any number of threads
 * may read while one writes. A method throws {@link UnavailableException} if the store cannot work just now, and
 * {@link TooHeavyException} if a question passes a limit. After a {@link NewGapException} the question can be asked again
 * at once.
 */
public interface Store extends AutoCloseable {
    /** The longest that one statement of a query may run. */
    Duration QUERY_TIME = Duration.ofSeconds(30);

    /**
     * Returns once the intervals are durable and visible, each wholly or not at all. Those of one rollup appear together.
     *
     * @param intervals no two with one id
     * @return the ids that were already stored, and so changed nothing
     */
    Set<Interval.Id> write(List<Interval> intervals);

    /** Deletes all that one instance sent. It can be repeated after a failure. */
    void removeInstance(String service, String instance);

    /** Deletes these versions of rollups. */
    void removeRollups(String service, long[] versions);

    /** Every service, with the time for which it has data. */
    List<ServiceSpan> services();

    /**
     * Runs a query on each part of the store that may have rows of this service and time. The caller adds up the parts'
     * answers.
     */
    void query(Selection where, Sql sql, Consumer<Row> each);

    /** What to select from for one row for each item of two lists of a table, which then have the lists' names. */
    String unnest(Table table, String list, String otherList);

    /** Whether the tables can hold unfinished and repeated writes, which a query must leave out. */
    boolean holdsRepeats();

    /** Sums the matching samples by the query's dimensions. */
    void samples(SampleQuery query, SampleSums into);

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
