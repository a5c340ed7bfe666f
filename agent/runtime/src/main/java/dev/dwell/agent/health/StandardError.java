package dev.dwell.agent.health;

import dev.dwell.agent.jvm.Daemons;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes lines to whatever {@code System.err} is at the time, from a thread of its own. That stream is the application's:
 * it may be locked, throw, or lead to a pipe that nobody reads, and must not stop the profiler or the JVM's exit.
 */
public final class StandardError implements Consumer<String> {
    private static final int MAX_WAITING_LINES = 100;

    /** Long enough that a line is not lost to an exit that follows it. */
    private static final long WAIT_NANOS = 1_000_000_000;

    /** The first stays until it is written. */
    private final Deque<String> lines = new ArrayDeque<>();

    /** Started at once, since a line may be about there being no thread left. */
    private final Thread thread = Daemons.start("log", () -> Daemons.outliveFullHeap(this::run));

    /** Writes on the calling thread. */
    public static void print(String line) {
        System.err.println("dwell: " + line);
    }

    @Override
    public synchronized void accept(String line) {
        if (lines.size() == MAX_WAITING_LINES) {
            return;
        }
        lines.add(line);
        LockSupport.unpark(thread);
        long deadline = System.nanoTime() + WAIT_NANOS;
        while (!lines.isEmpty() && deadline - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                // Some applications interrupt every thread.
            }
        }
    }

    private void run() {
        while (true) {
            String line = firstLine();
            if (line == null) {
                Daemons.pause(Long.MAX_VALUE);
            } else {
                write(line);
            }
        }
    }

    private void write(String line) {
        try {
            print(line);
        } catch (RuntimeException | LinkageError e) {
            // There is nowhere else to say it.
        } finally {
            removeLine();
        }
    }

    private synchronized @Nullable String firstLine() {
        return lines.peekFirst();
    }

    private synchronized void removeLine() {
        lines.removeFirst();
        notifyAll();
    }
}
