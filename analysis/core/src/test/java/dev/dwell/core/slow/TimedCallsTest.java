package dev.dwell.core.slow;

import static dev.dwell.core.slow.MadeRequest.MS;
import static dev.dwell.core.slow.MadeRequest.every;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.core.Note;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Timed calls beat snapshots, and name what held a request up. */
class TimedCallsTest {
    private static final String VISITS = "select v.id,v.pet_id,v.visit_date,v.description from visits where pet_id=?";
    private static final String READING = "com.acme.Owners.show;org.hibernate.Loader.load;sun.nio.ch.Net.poll";

    @Test
    void anNPlusOneIsExactWithoutAnySnapshot() {
        SlowDetail detail = new MadeRequest(1900)
                .calls("sql", VISITS, 4, every(5, 376))
                .explain()
                .detail();

        assertThat(detail.summary())
                .isEqualTo(
                        "GET /owners/{id} took 1.90 s, of which 1.50 s in 376 × `select … from visits where pet_id=?`, from Owners.show:88."
                                + " That is an N+1: the same statement over and over, at 4.00 ms each.");
        assertThat(detail.request().breakdown()).containsEntry("io", 1504.0).containsEntry("unobserved", 396.0);
        assertThat(detail.request().culprit()).isEqualTo("com.acme.Owners.show");
        assertThat(detail.request().calls())
                .extracting(CallSummary::name, CallSummary::count, CallSummary::totalMs, CallSummary::pattern)
                .containsExactly(tuple(VISITS, 376L, 1504.0, "repeated"));
        assertThat(detail.stack())
                .containsExactly(
                        "[sql: select … from visits where pet_id=?]",
                        "org.hibernate.Loader.load",
                        "com.acme.Owners.show");
        assertThat(detail.timeline())
                .hasSize(376)
                .allMatch(span -> Integer.valueOf(0).equals(span.call()));
        assertThat(detail.notes()).isEmpty();
    }

    @Test
    void aSlowStatementARowLockAndAPoolReadDifferently() {
        assertThat(List.of(
                        new MadeRequest(1000).calls("sql", "select a from t", 900, 50),
                        locked("POST /pay"),
                        locked(null),
                        new MadeRequest(1000).calls("connection", "HikariPool-1", 900, 50)))
                .map(request -> request.explain()
                        .detail()
                        .summary()
                        .replace("GET /owners/{id} took 1.00 s, of which 900 ms ", ""))
                .containsExactly(
                        "in `select a from t`, from Owners.show:88. That is a slow statement.",
                        "in `update t set a=?`. It waited for a row lock held by POST /pay.",
                        "in `update t set a=?`. It waited for what was most likely a row lock.",
                        "waiting for the connection pool `HikariPool-1`, from Owners.show:88. The pool had no connection ready.");
    }

    private static MadeRequest locked(String holder) {
        return new MadeRequest(1000)
                .calls(
                        new CallTotal("sql", "update t set a=?", 1, 900 * MS, 900 * MS, 0, null, 0, 890 * MS, holder),
                        "",
                        900,
                        50);
    }

    @Test
    void aSnapshotInsideACallOwnsNothingOutsideIt() {
        SlowSummary summary = new MadeRequest(145)
                .calls("http", "GET rates/eur", 110, 20)
                .snapshot(100, 100, "RUNNABLE", READING)
                .explain()
                .summary();

        assertThat(summary.breakdown()).containsEntry("io", 110.0).containsEntry("unobserved", 35.0);
    }

    @Test
    void anEmbeddedDatabaseComputesAndSaysHowLittleWasSeen() {
        SlowDetail detail = new MadeRequest(1000)
                .calls("sql", "select a from t", 8, every(10, 100))
                .snapshot(504, 50, "RUNNABLE", "com.acme.Owners.show;org.hibernate.Loader.load;org.h2.Cursor.next")
                .explain()
                .detail();

        assertThat(detail.request().breakdown()).containsEntry("cpu", 800.0).containsEntry("io", 0.0);
        assertThat(detail.stack())
                .startsWith("org.h2.Cursor.next", "[sql: select a from t]", "org.hibernate.Loader.load");
        assertThat(detail.summary()).contains("800 ms in 100 ×", "N+1");
        assertThat(detail.notes()).extracting(Note::code).containsExactly("few-snapshots");
    }

    @Test
    void aSnapshotWhoseStackContradictsItsTimeOwnsNothing() {
        SlowSummary summary = new MadeRequest(1000)
                .calls("sql", "select a from t", 8, every(10, 100))
                .snapshot(307, 100, "RUNNABLE", "com.acme.Report.render")
                .snapshot(608, 100, "RUNNABLE", READING)
                .explain()
                .summary();

        assertThat(summary.breakdown()).containsEntry("io", 800.0).containsEntry("unobserved", 200.0);
    }

    @Test
    void aProxyInTheApplicationsPackageIsNeitherCallerNorCulprit() {
        CallTotal total = new CallTotal("sql", "select 1", 1, 90 * MS, 90 * MS, 0, "com.acme.$Proxy.find", 0, 0, null);
        SlowSummary summary = new MadeRequest(99)
                .calls(total, "com.acme.Owners.show;com.acme.$Proxy.find", 90, 0)
                .explain()
                .summary();

        assertThat(summary.calls().get(0).caller()).isEqualTo("com.acme.Owners.show:7");
        assertThat(summary.culprit()).isEqualTo("com.acme.Owners.show");
    }

    @Test
    void aPauseInsideACallIsNotBlamedOnIt() {
        SlowSummary summary = new MadeRequest(700)
                .calls("sql", "select a from t", 602, 10)
                .pause(11, 600)
                .explain()
                .summary();

        assertThat(summary.cause()).isEqualTo("gc");
        assertThat(summary.dominantCall()).isNull();
        assertThat(summary.calls().get(0).pattern()).isNull();
    }

    @Test
    void aLesserCallFollowsTheCause() {
        MadeRequest request = new MadeRequest(1000).calls("sql", "select a from t", 5, every(5, 40));
        for (long at = 250; at < 1000; at += 100) {
            request.snapshot(at, 100, "RUNNABLE", "com.acme.Report.render");
        }

        assertThat(request.explain().detail().summary())
                .startsWith(
                        "GET /owners/{id} took 1.00 s, of which 800 ms was spent running in com.acme.Report.render. It spent 200 ms in 40 ×");
    }

    @Test
    void aCallOnAnotherThreadCountsWhileTheFirstIsUnobserved() {
        assertThat(new MadeRequest(100)
                        .task(5, 95)
                        .calls("sql", "select a from t", 80, 10)
                        .explain()
                        .summary()
                        .breakdown())
                .containsEntry("io", 80.0);
    }

    @Test
    void soDoesOneWhoseTaskEndsJustAfterTheFirst() {
        assertThat(new MadeRequest(100)
                        .handlerEndsAt(94)
                        .task(5, 95)
                        .calls("sql", "select a from t", 80, 10)
                        .explain()
                        .summary()
                        .breakdown())
                .containsEntry("io", 80.0);
    }

    @Test
    void theCallerIsTheAgentsThenTheStacksThenASnapshots() {
        CallTotal unknown = new CallTotal("sql", "select 1", 1, 50 * MS, 50 * MS, 0, null, 0, 0, null);
        CallTotal known = new CallTotal("sql", "select 1", 1, 50 * MS, 50 * MS, 0, "com.acme.Dao.find:3", 0, 0, null);
        String stack = "com.web.Page.get;com.acme.Dao.find;org.hibernate.Loader.load";

        assertThat(List.of(
                        new MadeRequest(99).calls(known, stack, 50, 0).explain(),
                        new MadeRequest(99).calls(known, stack, 50, 0).explain(new AppFrames(List.of("com.web."))),
                        new MadeRequest(99).calls(unknown, stack, 50, 0).explain(),
                        new MadeRequest(99)
                                .calls(unknown, "", 50, 0)
                                .snapshot(9, 9, "RUNNABLE", READING)
                                .explain(),
                        new MadeRequest(99)
                                .calls(unknown, "", 50, 0)
                                .snapshot(60, 9, "RUNNABLE", READING)
                                .explain()))
                .map(explanation -> explanation.summary().calls().get(0).caller())
                .containsExactly(
                        "com.acme.Dao.find:3",
                        "com.web.Page.get:7",
                        "com.acme.Dao.find:7",
                        "com.acme.Owners.show:7",
                        null);
    }

    /** The expected parts come from painting an array of milliseconds, one call after another. */
    @Test
    void waitingInCallsIsExactAndThePartsSumToTheDuration() {
        Random random = new Random(11);
        for (int round = 0; round < 500; round++) {
            int duration = 1 + random.nextInt(400);
            String[] painted = new String[duration];
            MadeRequest request = new MadeRequest(duration);
            for (int at = random.nextInt(20) - 10, call = 0; at < duration + 20; call++) {
                int length = random.nextInt(30);
                String kind = random.nextInt(4) == 0 ? "connection" : "sql";
                request.calls(kind, "call " + call, length, at);
                for (int ms = Math.max(0, at); ms < Math.min(duration, at + length); ms++) {
                    painted[ms] = painted[ms] == null ? kind : painted[ms];
                }
                at += 1 + random.nextInt(40);
            }
            for (int at = random.nextInt(50); at < duration; at += 1 + random.nextInt(50)) {
                request.snapshot(
                        at,
                        1 + random.nextInt(60),
                        "RUNNABLE",
                        painted[at] == null ? "com.acme.Report.render" : READING);
            }
            SlowSummary summary = request.explain().summary();

            assertThat(summary.breakdown().get("io")).isEqualTo((double)
                    Arrays.stream(painted).filter("sql"::equals).count());
            assertThat(summary.breakdown().get("wait")).isEqualTo((double)
                    Arrays.stream(painted).filter("connection"::equals).count());
            assertThat(summary.breakdown().values().stream()
                            .mapToDouble(Double::doubleValue)
                            .sum())
                    .isCloseTo(duration, within(1e-6));
        }
    }

    @Test
    void aSnapshotBetweenCallsOwnsAnIntervalOfTheTimeBetweenCalls() {
        SlowSummary summary = new MadeRequest(1000)
                .calls("sql", "select a from t", 8, every(10, 100))
                .snapshot(509, 50, "RUNNABLE", "com.acme.Report.render")
                .explain()
                .summary();

        assertThat(summary.breakdown())
                .containsEntry("io", 800.0)
                .containsEntry("cpu", 100.0)
                .containsEntry("unobserved", 100.0);
    }
}
