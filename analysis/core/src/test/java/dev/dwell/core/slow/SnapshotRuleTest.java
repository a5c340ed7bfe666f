package dev.dwell.core.slow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.core.profile.AppFrames;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The rule by which snapshots share out a request's time. */
class SnapshotRuleTest {
    private static final long MS = 1_000_000;

    private static SlowRequest.Snapshot snapshot(int task, long atMs, String state, String stack) {
        CallPath path = null;
        for (String name : stack.split(";")) {
            path = new CallPath(path, new CallPath.Site(name, "A.java", 3));
        }
        return new SlowRequest.Snapshot(task, atMs * MS, 100 * MS, state, path, -1, -1, "", "", null, List.of());
    }

    private static SlowRequest.Task task(int id, long submittedMs, long startMs, long endMs) {
        return new SlowRequest.Task(
                id, id - 1, "thread-" + id, false, submittedMs * MS, startMs * MS, endMs * MS, null, "", "", List.of());
    }

    private static Explanation explain(
            long durationMs,
            List<SlowRequest.Task> tasks,
            List<SlowRequest.Snapshot> snapshots,
            List<SlowRequest.Pause> pauses) {
        return new Explanation(
                new SlowRequest(
                        "i:1",
                        "shop",
                        "i",
                        "GET /",
                        "",
                        "",
                        Map.of(),
                        0,
                        durationMs * MS,
                        true,
                        500 * MS,
                        false,
                        "",
                        false,
                        tasks,
                        snapshots,
                        pauses,
                        List.of(),
                        List.of(),
                        true,
                        0,
                        AppFrames.DEFAULT),
                AppFrames.DEFAULT);
    }

    private static Explanation lockThenSleep() {
        return explain(
                1000,
                List.of(task(1, 0, 0, 1000)),
                List.of(
                        snapshot(1, 150, "BLOCKED", "app.A.run;app.A.reserve"),
                        snapshot(1, 250, "BLOCKED", "app.A.run;app.A.reserve"),
                        snapshot(1, 350, "BLOCKED", "app.A.run;app.A.reserve"),
                        snapshot(1, 450, "BLOCKED", "app.A.run;app.A.reserve"),
                        snapshot(1, 950, "TIMED_WAITING", "app.A.run;java.lang.Thread.sleep")),
                List.of());
    }

    @Test
    void aSnapshotOwnsAtMostOneIntervalOnEitherSide() {
        SlowDetail detail = lockThenSleep().detail();

        assertThat(detail.request().breakdown())
                .containsEntry("lock", 500.0)
                .containsEntry("wait", 150.0)
                .containsEntry("unobserved", 350.0);
        assertThat(List.of(detail.request().cause(), detail.request().culprit()))
                .containsExactly("lock", "app.A.reserve");
        assertThat(detail.tree())
                .extracting(SlowDetail.TreeNode::name, SlowDetail.TreeNode::totalMs, SlowDetail.TreeNode::selfMs)
                .containsExactly(
                        tuple("app.A.run", 650.0, 0.0),
                        tuple("app.A.reserve", 500.0, 500.0),
                        tuple("java.lang.Thread.sleep", 150.0, 150.0));
    }

    @Test
    void recordsAreTheUnbranchedRuns() {
        var records = lockThenSleep().records();

        assertThat(records)
                .extracting(
                        record -> new String(Base64.getDecoder().decode((String) record.get("data")), UTF_8),
                        record -> record.get("parent"),
                        record -> record.get("source_snapshot_count"))
                .containsExactly(
                        tuple("at app.A.run(A.java:3)", null, 5),
                        tuple("at app.A.reserve(A.java:3)", 0, 4),
                        tuple("at java.lang.Thread.sleep(A.java:3)", 0, 1));
    }

    @Test
    void aWaitForATaskFollowsItThroughTheQueueAndOntoItsThread() {
        List<SlowRequest.Snapshot> snapshots = new ArrayList<>();
        for (long at = 100; at < 800; at += 100) {
            snapshots.add(snapshot(1, at, "WAITING", "app.A.run;java.util.concurrent.FutureTask.get"));
            if (at > 200) {
                snapshots.add(snapshot(2, at, "BLOCKED", "java.lang.Thread.run;app.B.fetch"));
            }
        }

        SlowDetail detail = explain(800, List.of(task(1, 0, 0, 800), task(2, 0, 200, 800)), snapshots, List.of())
                .detail();

        assertThat(detail.request().breakdown())
                .containsEntry("queued", 200.0)
                .containsEntry("lock", 600.0)
                .containsEntry("wait", 0.0);
        assertThat(detail.stack()).containsExactly("app.B.fetch", "[handed over]", "app.A.run");
    }

    @Property(seed = "1", tries = 300)
    void thePartsSumToTheDurationAndSelfTimesToWhatWasObserved(@ForAll long seed) {
        var random = new Random(seed);
        List<SlowRequest.Task> tasks = IntStream.rangeClosed(1, 1 + random.nextInt(4))
                .mapToObj(id -> {
                    long[] times = random.longs(3, 0, 1500).sorted().toArray();
                    return task(id, times[0], times[1], times[2]);
                })
                .toList();
        List<SlowRequest.Snapshot> snapshots = Stream.generate(() -> snapshot(
                        1 + random.nextInt(tasks.size()),
                        random.nextInt(1200),
                        List.of("RUNNABLE", "BLOCKED", "WAITING").get(random.nextInt(3)),
                        "app.A.f;app.A.f" + random.nextInt(3)))
                .limit(random.nextInt(25))
                .toList();

        SlowDetail detail = explain(
                        1000,
                        tasks,
                        snapshots,
                        List.of(new SlowRequest.Pause((random.nextInt(1100) - 50) * MS, 80 * MS)))
                .detail();

        Map<String, Double> parts = detail.request().breakdown();
        assertThat(parts.values().stream().mapToDouble(Double::doubleValue).sum())
                .isCloseTo(1000, within(1e-6));
        assertThat(detail.tree().stream()
                        .mapToDouble(SlowDetail.TreeNode::selfMs)
                        .sum())
                .isCloseTo(1000 - parts.get("unobserved"), within(1e-6));
    }
}
