package dev.dwell.core.threads;

import dev.dwell.core.Note;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every thread of a JVM at one moment.
 *
 * @param reportedDeadlocks cycles of thread names that came with the dump; it may know of locks that the threads do not show
 */
public record ThreadDump(List<DumpedThread> threads, List<List<String>> reportedDeadlocks, List<Note> notes) {
    /** With the virtual threads of another dump of the same JVM. The two name locks differently, so each keeps its own graph. */
    public ThreadDump withVirtualThreadsOf(ThreadDump other) {
        return new ThreadDump(
                Stream.concat(threads.stream(), other.threads.stream().filter(DumpedThread::virtual))
                        .toList(),
                Stream.concat(reportedDeadlocks.stream(), new LockGraph(other).deadlocks().stream())
                        .toList(),
                other.notes);
    }
}
