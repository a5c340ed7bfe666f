package dev.dwell.agent.jvm;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class TimedJobsTest {
    @Test
    void aJobRunsNoSoonerThanAskedAndBeforeALaterOneThatCameFirst() throws InterruptedException {
        TimedJobs jobs = new TimedJobs("timed-test", 2);
        BlockingQueue<Long> ranAfter = new LinkedBlockingQueue<>();
        long start = System.nanoTime();
        jobs.schedule(() -> ranAfter.add(-1L), HOURS.toNanos(1));
        jobs.schedule(() -> ranAfter.add(System.nanoTime() - start), 50_000_000);

        assertThat(ranAfter.poll(1, MINUTES)).isGreaterThanOrEqualTo(50_000_000L);
        jobs.stop(System.nanoTime() + MINUTES.toNanos(1));
        assertThat(ranAfter).isEmpty();
        assertThat(Daemons.own()).noneMatch(thread -> thread.getName().contains("timed-test"));
    }
}
