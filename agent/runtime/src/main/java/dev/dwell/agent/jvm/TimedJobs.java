package dev.dwell.agent.jvm;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs after a delay, on a few of the agent's threads. They wait on a monitor, which takes no heap. From JDK 21 an
 * executor's thread that finds no room for its wait tries again every 10 ms, and each try collects the whole heap.
 */
public final class TimedJobs {
    private final String name;
    private final int maxThreads;
    private final PriorityQueue<Job> waiting = new PriorityQueue<>();
    private final List<Thread> threads = new ArrayList<>();
    private boolean stopped;

    public TimedJobs(String name, int maxThreads) {
        this.name = name;
        this.maxThreads = maxThreads;
    }

    /** Each of the first calls starts a thread. The job must catch its own exceptions. */
    public synchronized void schedule(Runnable job, long delayNanos) {
        waiting.add(new Job(job, System.nanoTime() + Math.max(0, delayNanos)));
        notify();
        if (!stopped && threads.size() < maxThreads) {
            threads.add(Daemons.start(name + "-" + threads.size(), () -> Daemons.outliveFullHeap(this::run)));
        }
    }

    /** Drops the jobs that wait, and waits for those that run. */
    public void stop(long deadline) {
        List<Thread> started;
        synchronized (this) {
            stopped = true;
            notifyAll();
            started = List.copyOf(threads);
        }
        started.forEach(thread -> Daemons.join(thread, deadline));
    }

    private void run() {
        for (Job job = nextDue(); job != null; job = nextDue()) {
            Daemons.pause(0); // Rests on a full heap.
            job.body.run();
        }
    }

    /** Null once stopped. */
    private synchronized @Nullable Job nextDue() {
        while (!stopped) {
            Job first = waiting.peek();
            long left = first == null ? Long.MAX_VALUE : first.due - System.nanoTime();
            if (left <= 0) {
                Job due = waiting.poll();
                if (!waiting.isEmpty()) {
                    notify(); // The other thread may be waiting without a limit.
                }
                return due;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                // Some applications interrupt every thread.
            }
        }
        return null;
    }

    private static final class Job implements Comparable<Job> {
        final Runnable body;
        final long due;

        Job(Runnable body, long due) {
            this.body = body;
            this.due = due;
        }

        @Override
        public int compareTo(Job other) {
            return Long.signum(due - other.due);
        }
    }
}
