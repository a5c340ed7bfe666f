package dev.dwell.core.slow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Time that no stack accounts for: between threads, and in snapshots that have only a state and clocks. */
class UnseenTimeTest {
    private static final long MS = 1_000_000;
    private static final List<SlowRequest.Task> FIRST_AND_LAST_MOMENT = List.of(task(1, 0, 10), task(2, 990, 1000));

    @Test
    void timeOnNoThreadIsIoDuringACallAndWaitingOtherwise() {
        SlowRequest.CallSpan call = new SlowRequest.CallSpan(0, 0, 110 * MS, 810 * MS);
        SlowSummary summary = explain(FIRST_AND_LAST_MOMENT, List.of(), List.of(call), true);

        assertThat(summary.breakdown())
                .containsEntry("io", 700.0)
                .containsEntry("wait", 280.0)
                .containsEntry("unobserved", 20.0);
        assertThat(summary.culprit()).isEqualTo("[call: GET payments]");
    }

    @Test
    void gapsAreUnobservedWhenTasksWereLeftOut() {
        assertThat(explain(FIRST_AND_LAST_MOMENT, List.of(), List.of(), false).breakdown())
                .containsEntry("unobserved", 1000.0);
    }

    @Test
    void stateAndClocksGiveTheCauseWithoutAStack() {
        assertThat(List.of(
                        causeOf("RUNNABLE", 0.9, 0.1, ""),
                        causeOf("RUNNABLE", 0.2, 0.8, ""),
                        causeOf("RUNNABLE", 0, 0, ""),
                        causeOf("WAITING", 0, 0, "holder"),
                        causeOf("WAITING", 0, 0, "")))
                .containsExactly("cpu", "runQueue", "io", "lock", "wait");
    }

    private static String causeOf(String state, double cpuShare, double queueShare, String owner) {
        List<SlowRequest.Snapshot> snapshots = LongStream.rangeClosed(1, 9)
                .map(tick -> tick * 100 * MS)
                .mapToObj(at -> new SlowRequest.Snapshot(
                        1,
                        at,
                        100 * MS,
                        state,
                        null,
                        (long) (at * cpuShare),
                        (long) (at * queueShare),
                        "",
                        owner,
                        null,
                        List.of()))
                .toList();
        SlowSummary summary = explain(List.of(task(1, 0, 1000)), snapshots, List.of(), true);
        assertThat(summary.culprit()).isNull();
        return summary.cause();
    }

    private static SlowRequest.Task task(int id, long startMs, long endMs) {
        return new SlowRequest.Task(
                id, 0, "thread", false, SlowRequest.NEVER, startMs * MS, endMs * MS, null, "", "", List.of());
    }

    private static SlowSummary explain(
            List<SlowRequest.Task> tasks,
            List<SlowRequest.Snapshot> snapshots,
            List<SlowRequest.CallSpan> calls,
            boolean complete) {
        SlowRequest request = new SlowRequest(
                "i:1",
                "shop",
                "i",
                "GET /",
                "",
                "",
                Map.of(),
                0,
                1000 * MS,
                true,
                500 * MS,
                false,
                "",
                false,
                tasks,
                snapshots,
                List.of(),
                calls.stream()
                        .map(span -> new SlowRequest.Call(
                                new CallTotal(
                                        "http", "GET payments", 1, span.end() - span.start(), 0, 0, null, 0, 0, null),
                                null))
                        .toList(),
                calls,
                complete,
                0,
                AppFrames.DEFAULT);
        return new Explanation(request, AppFrames.DEFAULT).summary();
    }
}
