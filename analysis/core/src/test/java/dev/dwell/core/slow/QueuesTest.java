package dev.dwell.core.slow;

import static dev.dwell.core.slow.MadeRequest.seen;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three chains of three stages of 200 ms each share one thread, so the last chain runs for 600 ms and is queued for 1,200. */
class QueuesTest {
    private static final String NAP = "java.lang.Thread.run;com.acme.App.nap;java.lang.Thread.sleep";
    private static final String POOL = "pool-1-thread-N";

    private static MadeRequest stage(MadeRequest request, int parent, long submittedMs, long startMs, String behind) {
        return request.queued(parent, submittedMs, startMs, startMs + 200, seen(4, "TIMED_WAITING", behind, NAP))
                .snapshot(startMs + 100, 100, "TIMED_WAITING", NAP);
    }

    private static MadeRequest withThreeChains(MadeRequest request) {
        for (int turn = 0; turn < 9; turn++) {
            stage(request, turn < 3 ? 1 : turn - 1, Math.max(0, turn - 2) * 200L, turn * 200L, "GET /owners/{id}");
        }
        return request;
    }

    private static void assertQueued(SlowDetail detail, double millis, String behind) {
        SlowSummary summary = detail.request();
        assertThat(List.of(summary.cause(), summary.culprit())).containsExactly("queued", "com.acme.App.handle");
        assertThat(summary.breakdown()).containsEntry("queued", millis).containsEntry("wait", 600.0);
        assertThat(summary.queues())
                .containsExactly(new QueueWait(
                        POOL,
                        "a lambda of com.acme.App",
                        millis,
                        List.of(new QueueWait.Work("com.acme.App.nap:7", behind, 1))));
        assertThat(detail.tree().stream()
                        .filter(node -> node.name().equals("[queued]"))
                        .map(SlowDetail.TreeNode::totalMs))
                .containsExactly(millis);
        assertThat(detail.timeline().stream()
                        .filter(span -> span.kind().equals("queued"))
                        .mapToDouble(span -> span.endMs() - span.startMs())
                        .sum())
                .isEqualTo(millis);
    }

    @Test
    void aRequestQueuesBehindOtherRequestsChains() {
        MadeRequest request = new MadeRequest(1800).handlerEndsAt(0);
        for (int turn = 0; turn < 3; turn++) {
            stage(request, turn + 1, turn * 600L, turn * 600L + 400, "GET /other");
        }

        SlowDetail detail = request.explain().detail();

        assertQueued(detail, 1200, "GET /other");
        assertThat(detail.summary())
                .isEqualTo(
                        "GET /owners/{id} took 1.80 s, of which 1.20 s was spent queued for pool-1-thread-N, to run a lambda of com.acme.App, handed over in"
                                + " com.acme.App.handle. It waited behind work in App.nap:7, serving GET /other.");
    }

    @Test
    void anAsynchronousRequestsLastChainQueuesBehindItsOthers() {
        assertQueued(
                withThreeChains(new MadeRequest(1800).handlerEndsAt(0))
                        .explain()
                        .detail(),
                1200,
                "GET /owners/{id}");
    }

    @Test
    void aThreadThatJoinsTheChainsWaitsForTheLast() {
        MadeRequest request = new MadeRequest(1800);
        for (long at = 100; at < 1800; at += 100) {
            request.snapshot(at, 100, "WAITING", "com.acme.App.handle;java.util.concurrent.CompletableFuture.join");
        }

        assertQueued(withThreeChains(request).explain().detail(), 1200, "GET /owners/{id}");
    }

    @ParameterizedTest
    @CsvSource({
        "FutureTask.get, 699, queued",
        "FutureTask.get, 701, queued",
        "FutureTask.get, 790, wait",
        "CountDownLatch.await, 699, queued",
        "CountDownLatch.await, 701, queued",
        "CountDownLatch.await, 790, wait",
        "Semaphore.acquire, 701, queued",
        "LinkedBlockingQueue.take, 701, queued"
    })
    void aTaskWaitsForWorkThatEndsJustAfterItButNotForWorkThatOutlivesIt(String waitsIn, long lastEndMs, String cause) {
        MadeRequest request = new MadeRequest(800).handlerEndsAt(0).task(0, 700);
        for (long at = 50; at < 700; at += 100) {
            request.snapshot(at, 100, "WAITING", "com.acme.App.handle;java.util.concurrent." + waitsIn);
        }
        request.queued(2, 0, 0, 698);
        for (long at = 50; at < 700; at += 100) {
            request.snapshot(at, 100, "TIMED_WAITING", NAP);
        }
        request.queued(2, 0, 698, lastEndMs).task(700, 800);

        assertThat(request.explain().summary().cause()).isEqualTo(cause);
    }

    @Test
    void aPauseInAQueueIsCountedOnceAsGarbageCollection() {
        SlowDetail detail = withThreeChains(new MadeRequest(1800).handlerEndsAt(0))
                .pause(100, 50)
                .explain()
                .detail();

        assertQueued(detail, 1150, "GET /owners/{id}");
        assertThat(detail.request().breakdown()).containsEntry("gc", 50.0);
    }

    @Test
    void aTaskThatNobodyWaitsForHoldsNothingUp() {
        SlowSummary summary = new MadeRequest(200)
                .snapshot(100, 100, "RUNNABLE", "com.acme.App.handle")
                .queued(1, 0, 900, 1000)
                .explain()
                .summary();

        assertThat(summary.breakdown()).containsEntry("cpu", 200.0);
        assertThat(summary.queues()).isEmpty();
    }

    @Test
    void aWaitBeforeTheHandlerIsBlamedOnWhatBlockedTheLoop() {
        SlowDetail detail = new MadeRequest(1220)
                .admittedAt(1218, "loop-1", seen(12, "TIMED_WAITING", "GET /block", NAP))
                .explain()
                .detail();

        assertThat(detail.request().culprit()).isEqualTo("com.acme.App.nap");
        assertThat(detail.summary())
                .endsWith("1.22 s was spent queued for loop-1, before its handler started."
                        + " It waited behind work in App.nap:7, serving GET /block.");
    }

    @Test
    void timeOnNoThreadIsNotPutDownToTheCulprit() {
        SlowDetail detail = new MadeRequest(1800)
                .handlerEndsAt(0)
                .task(1600, 1800)
                .snapshot(1700, 100, "TIMED_WAITING", NAP)
                .explain()
                .detail();

        assertThat(detail.summary())
                .endsWith("1.80 s was spent waiting, 1.60 s of it on no thread and 200 ms in com.acme.App.nap.");
    }
}
