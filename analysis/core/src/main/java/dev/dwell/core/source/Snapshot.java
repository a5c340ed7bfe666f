package dev.dwell.core.source;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * One JVM's latest profile of a level.
 *
 * @param fromNanos with {@code toNanos}, the time for which the JVM has any data
 */
public record Snapshot<T>(T content, long nanos, long fromNanos, long toNanos) {
    /** Those that may be added: the latest, and those of the JVMs that ran beside its own. A JVM that it replaced is left out. */
    public static <T> List<Snapshot<T>> current(Collection<Snapshot<T>> snapshots) {
        return snapshots.stream().max(Comparator.comparingLong(Snapshot::nanos)).stream()
                .flatMap(latest ->
                        snapshots.stream().filter(one -> one.equals(latest) || one.toNanos > latest.fromNanos))
                .toList();
    }
}
