package dev.dwell.core.diagnose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.slow.MadeRequest;
import dev.dwell.core.slow.SlowSummary;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Findings from the calls of endpoints, whether or not any request was slow. */
class CallFindingsTest {
    private static final String CALLER = "com.acme.Owners.show:88";

    private static CallTotal call(String kind, String name, long requests, long count, double totalMs, double maxMs) {
        return new CallTotal(
                kind, name, count, (long) (totalMs * 1e6), (long) (maxMs * 1e6), 0, CALLER, requests, 0, null);
    }

    private static RequestStats endpoint(String name, long count, double meanMs, CallTotal... calls) {
        return new RequestStats(
                name, count, 0, 0L, (long) (count * meanMs * 1e6), 0, new TreeMap<>(), List.of(calls), 0);
    }

    private static List<Finding> findings(List<SlowSummary> slow, RequestStats... endpoints) {
        return Diagnosis.of(new Evidence(
                        List.of(), List.of(), slow, List.of(endpoints), null, List.of(), AppFrames.DEFAULT))
                .findings();
    }

    @Test
    void anNPlusOneCountsOnlyTheRequestsThatMadeTheCall() {
        List<Finding> found = findings(
                List.of(), endpoint("GET /owners", 1000, 12, call("sql", "select a from visits", 100, 4000, 3000, 4)));

        assertThat(found).extracting(Finding::code).containsExactly("repeated-call");
        assertThat(found.get(0).message())
                .isEqualTo(
                        "N+1 in GET /owners: `select a from visits` runs 40 times a request, from Owners.show:88. That takes 30.0 ms a request, in 100 requests.");
        assertThat(found.get(0).evidence()).containsEntry("requests", 100L).containsEntry("caller", CALLER);
        assertThat(found.get(0).frames()).containsExactly("com.acme.Owners.show");
    }

    @Test
    void aHealthyServiceIsQuiet() {
        assertThat(findings(
                        List.of(),
                        endpoint("a few repeats", 1000, 10, call("sql", "select 1", 1000, 5000, 8000, 9)),
                        endpoint("negligible time", 1000, 80, call("sql", "select 2", 1000, 20_000, 900, 1)),
                        endpoint("commits", 1000, 30, call("sql", "commit", 1000, 20_000, 20_000, 9)),
                        endpoint("checkouts", 1000, 9, call("connection", "pool", 1000, 20_000, 1000, 1)),
                        endpoint("a cold pool", 5, 300, call("connection", "cold", 5, 5, 1402, 1400)),
                        endpoint("a cold statement", 5, 90, call("sql", "select 3", 5, 5, 404, 400)),
                        endpoint("a usual remote call", 1000, 70, call("http", "GET rates", 1000, 1000, 60_000, 200))))
                .isEmpty();
    }

    @Test
    void aStatementThatIsAlwaysSlowIsFoundUnderTheThreshold() {
        assertThat(findings(
                        List.of(), endpoint("GET /search", 50, 120, call("sql", "select a from t", 50, 50, 5500, 140))))
                .extracting(Finding::code, Finding::message)
                .containsExactly(
                        tuple(
                                "slow-call",
                                "Slow statement in GET /search: `select a from t`, from Owners.show:88. It took 110 ms on average, in 50 requests."));
    }

    @Test
    void oneRowLockAmongManyFastRunsIsReportedOnce() {
        CallTotal update = new CallTotal(
                "sql",
                "update t set a=?",
                100_000,
                107_900_000_000L,
                7_900_000_000L,
                0,
                CALLER,
                100_000,
                7_899_000_000L,
                "POST /import");

        assertThat(findings(List.of(), endpoint("POST /pay", 100_000, 5, update)))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.code()).isEqualTo("slow-call");
                    assertThat(finding.message())
                            .startsWith(
                                    "Row lock in POST /pay: `update t set a=?`, from Owners.show:88. It waited 7.90 s in all for row locks, at least one held by POST /import");
                    assertThat(finding.evidence())
                            .containsEntry("rowLockMs", 7899.0)
                            .containsEntry("rowLockHolder", "POST /import");
                });
    }

    @Test
    void anExhaustedPoolNamesTheWaitingLineAndTheLikelyHolder() {
        List<Finding> found = findings(
                List.of(),
                endpoint(
                        "GET /a",
                        100,
                        210,
                        call("connection", "main", 100, 100, 20_000, 400),
                        call("sql", "select 1", 100, 100, 100, 2)),
                endpoint("GET /b", 200, 45, call("sql", "select b from big", 200, 200, 8000, 45)));

        assertThat(found).extracting(Finding::code).containsExactly("pool-starved");
        assertThat(found.get(0).message())
                .contains("`main`", "100 requests waited 200 ms", "GET /a, from Owners.show:88", "`select b from big`");
    }

    @Test
    void oneLongWaitIsStarvationOnlyWhileAnotherRequestHoldsAConnection() {
        SlowSummary waiter = new MadeRequest(1700)
                .startingAt(100)
                .calls("connection", "main", 1650, 0)
                .explain()
                .summary();
        MadeRequest holder =
                new MadeRequest(1800).calls("connection", "main", 1, 0).calls("sql", "select pg_sleep(?)", 1700, 5);

        assertThat(findings(List.of(waiter))).isEmpty();
        assertThat(findings(List.of(waiter, holder.explain().summary())))
                .singleElement()
                .satisfies(finding -> assertThat(finding.message())
                        .contains("`main` is exhausted", "1 slow request waited 1.65 s", "`select pg_sleep(?)`"));
        assertThat(findings(List.of(waiter, holder.startingAt(5000).explain().summary())))
                .isEmpty();
    }

    @Test
    void aSlowRequestShowsAnNPlusOneThatTheAverageHidesButATailSampleDoesNot() {
        MadeRequest request = new MadeRequest(1900).calls("sql", "select a from visits", 4, MadeRequest.every(5, 376));
        RequestStats diluted =
                endpoint("GET /owners/{id}", 1000, 7, call("sql", "select a from visits", 1000, 1375, 5500, 4));

        assertThat(findings(List.of(request.explain().summary()), diluted))
                .extracting(Finding::code)
                .containsExactly("repeated-call");
        assertThat(findings(Collections.nCopies(9, request.tail().explain().summary()), diluted))
                .isEmpty();
    }
}
