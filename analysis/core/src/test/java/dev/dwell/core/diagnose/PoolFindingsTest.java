package dev.dwell.core.diagnose;

import static dev.dwell.core.slow.MadeRequest.seen;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.resources.LoopBlock;
import dev.dwell.core.resources.PoolUsage;
import dev.dwell.core.resources.Resource;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.MadeRequest;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.core.slow.ThreadSample;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Starved pools and blocked event loops, from written readings of ten seconds. */
class PoolFindingsTest {
    private static final long MS = 1_000_000;
    private static final String NAP = "io.netty.channel.Loop.run;com.acme.App.nap;java.lang.Thread.sleep";

    /** Two threads that ran 100 tasks. */
    private static Usage pool(double busy, double queued, double rejections, double cpus) {
        return new Usage(
                10_000 * MS,
                10_000 * MS,
                Map.of(
                        "executor.wait.nanos:print-N",
                        queued * 1e10,
                        "executor.tasks:print-N",
                        100.0,
                        "executor.rejections:print-N",
                        rejections,
                        "cpu.nanos",
                        cpus * 1e10),
                Map.of(
                        "executor.threads:print-N",
                        2.0,
                        "executor.max:print-N",
                        2.0,
                        "executor.busy:print-N",
                        busy,
                        "executor.queued:print-N",
                        queued,
                        "cpu.limit",
                        2.0),
                Map.of());
    }

    private static UseReport use(Usage... readings) {
        return UseReport.of(List.of(List.of(readings)), List.of());
    }

    private static Usage blocked(long endMs, LoopBlock... blocks) {
        return new Usage(endMs * MS, 10_000 * MS, Map.of(), Map.of(), Map.of(), List.of(blocks));
    }

    private static LoopBlock block(long startMs, long millis, long cpuMs, long runQueueMs, ThreadSample... samples) {
        return new LoopBlock("loop-1", startMs * MS, millis * MS, cpuMs * MS, runQueueMs * MS, List.of(samples));
    }

    @Test
    void aFullPoolWithAQueueIsTheBottleneck() {
        UseReport report = use(pool(2, 6, 7, 0.1));

        assertThat(report.bottleneck()).isEqualTo("thread-pools");
        assertThat(report.resources().get(6))
                .extracting(Resource::utilization, Resource::saturation, Resource::errors)
                .containsExactly(1.0, 6.0, 7.0);
        assertThat(report.pools())
                .containsExactly(new PoolUsage("print-N", 2.0, 2.0, null, null, 2.0, 6.0, 600.0, 7.0, true));
        assertThat(report.findings())
                .extracting(Finding::message)
                .containsExactly(
                        "The thread pool print-N is starved. On average 2.0 of its 2.0 threads are busy, and 6.00 tasks wait for a thread, 600 ms each. It rejected 7 tasks.");
    }

    @Test
    void busyThreadsWithoutAQueueAreNoProblem() {
        UseReport report = use(pool(2, 0, 0, 0.1));

        assertThat(report.bottleneck()).isNull();
        assertThat(report.findings()).isEmpty();
    }

    @Test
    void aBusyPoolIsListedBeforeThreadsThatUseLessCpu() {
        Usage compiler = new Usage(
                10_000 * MS,
                10_000 * MS,
                Map.of("pool.cpu.nanos:compiler", 2e9),
                Map.of(
                        "pool.threads:compiler",
                        1.0,
                        "executor.threads:search-N",
                        3.0,
                        "executor.max:search-N",
                        4.0,
                        "executor.busy:search-N",
                        1.5),
                Map.of());

        assertThat(use(compiler).pools()).extracting(PoolUsage::name).containsExactly("search-N", "compiler");
    }

    @Test
    void withoutASpareCpuTheQueueIsASymptom() {
        UseReport report = use(pool(2, 6, 0, 2));

        assertThat(report.bottleneck()).isEqualTo("cpu");
        assertThat(report.findings()).extracting(Finding::code).containsExactly("cpu-saturated");
    }

    @Test
    void joinedReadingsKeepThePoolsMeans() {
        assertThat(use(pool(2, 6, 0, 0).plus(pool(0, 0, 0, 0))).pools().get(0).queued())
                .isEqualTo(3);
    }

    @Test
    void slowRequestsAndReadingsOfOnePoolAreOneFinding() {
        SlowSummary slow = new MadeRequest(900)
                .admittedAt(800, "print-N", seen(8, "TIMED_WAITING", "GET /print", NAP))
                .explain()
                .summary();
        Evidence evidence = new Evidence(
                List.of(),
                List.of(List.of(pool(2, 6, 0, 0))),
                Collections.nCopies(3, slow),
                List.of(),
                null,
                List.of(),
                AppFrames.DEFAULT);

        assertThat(Diagnosis.of(evidence).findings())
                .extracting(Finding::message)
                .containsExactly(
                        "The thread pool print-N is starved, behind work in App.nap:7, serving GET /print. 3 requests were slow because they waited 800 ms on average for it.");
    }

    @Test
    void outsideReadingsKeepTheAgentsPoolsAndLoops() {
        Usage outside =
                new Usage(10_000 * MS, 10_000 * MS, Map.of("cpu.nanos", 1e9), Map.of("cpu.limit", 2.0), Map.of());
        Evidence agents = Evidence.ofUsage(List.of(List.of(
                pool(2, 6, 0, 2), blocked(20_000, block(0, 300, 0, 0, seen(3, "WAITING", "", NAP))))));

        assertThat(Diagnosis.of(agents.measured(List.of(List.of(outside)), List.of()))
                        .findings())
                .extracting(Finding::code)
                .containsExactly("pool-starved", "event-loop-blocked");
    }

    @Test
    void aBlockThatSpansBatchesIsOneWithItsLine() {
        ThreadSample asleep = seen(6, "TIMED_WAITING", "GET /block", NAP);

        assertThat(use(
                                blocked(10_000, block(9_400, 600, 0, 0, asleep)),
                                blocked(20_000, block(10_000, 620, 0, 0, asleep)))
                        .findings())
                .extracting(Finding::message)
                .containsExactly(
                        "The event loop loop-1 is blocked, waiting in com.acme.App.nap:7. That happened once, for 1.22 s, while serving GET /block.");
    }

    @Test
    void computingBlocksALoopWhenItRecurs() {
        ThreadSample hashing = seen(1, "RUNNABLE", "", "com.acme.App.hash");

        assertThat(use(blocked(
                                10_000,
                                block(0, 150, 150, 0, hashing),
                                block(200, 140, 140, 0, hashing),
                                block(400, 130, 130, 0, hashing)))
                        .findings())
                .extracting(Finding::message)
                .containsExactly(
                        "The event loop loop-1 is blocked, computing in com.acme.App.hash:7. That happened 3 times, for up to 150 ms.");
    }

    @Test
    void firstUseAndWaitingForACpuAreNoBlocks() {
        ThreadSample running = seen(6, "RUNNABLE", "", "com.acme.App.show");
        ThreadSample loading = seen(2, "RUNNABLE", "", "com.acme.App.show;java.lang.ClassLoader.loadClass");
        ThreadSample initialising = seen(5, "TIMED_WAITING", "", "com.acme.App.<clinit>;java.lang.Thread.sleep");

        assertThat(use(blocked(
                                10_000,
                                block(0, 1500, 1400, 0, running, loading),
                                block(2000, 600, 0, 0, initialising),
                                block(3000, 900, 20, 880, running),
                                block(4000, 250, 250, 0, running)))
                        .findings())
                .isEmpty();
    }
}
