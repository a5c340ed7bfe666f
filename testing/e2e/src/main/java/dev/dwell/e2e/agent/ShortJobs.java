package dev.dwell.e2e.agent;

import java.util.concurrent.Semaphore;

/** Threads that each work once, for just under four sampling intervals, and then stay. */
public final class ShortJobs {
    public static final int THREADS = 20;
    public static final int JOB_MILLIS = 39;

    private ShortJobs() {}

    public static void main(String[] arguments) {
        Semaphore done = new Semaphore(0);
        for (int number = 0; number < THREADS; number++) {
            Work.start("job-" + number, () -> {
                job();
                done.release();
                Work.sleep(Long.MAX_VALUE);
            });
            done.acquireUninterruptibly();
        }
    }

    private static void job() {
        Work.burnCpu(JOB_MILLIS);
    }
}
