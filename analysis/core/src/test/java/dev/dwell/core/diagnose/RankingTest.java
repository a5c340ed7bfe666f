package dev.dwell.core.diagnose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Top;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankingTest {
    private static final long SECOND = 1_000_000_000;

    /** Of ten seconds. Each row is a stack, a request and seconds; a frame without a dot is native. */
    private static Profile time(String type, Object... rows) {
        ProfileBuilder profile =
                ProfileBuilder.summing(new Signal(type, Units.NANOSECONDS, "test"), new Stacks.Builder());
        for (int at = 0; at < rows.length; at += 3) {
            double seconds = ((Number) rows[at + 2]).doubleValue();
            profile.add(
                    Arrays.stream(((String) rows[at]).split(";"))
                            .map(name -> new Frame(name, 0, name.contains(".") ? Frame.Kind.JAVA : Frame.Kind.NATIVE))
                            .toList(),
                    Context.NONE.withRequest((String) rows[at + 1], "", Map.of()),
                    Math.round(seconds * SECOND),
                    Math.round(seconds * 100));
        }
        return profile.build().with(Provenance.UNKNOWN.withPeriod(SECOND, 11 * SECOND, 10 * SECOND));
    }

    private static RequestStats endpoint(String name, long count, long seconds) {
        return new RequestStats(name, count, 0, 0L, seconds * SECOND, SECOND, new TreeMap<>(), List.of(), 0);
    }

    private static Diagnosis of(List<Profile> profiles, Map<String, Double> amounts, RequestStats... requests) {
        List<List<Usage>> usage = amounts.isEmpty()
                ? List.of()
                : List.of(List.of(new Usage(11 * SECOND, 10 * SECOND, amounts, Map.of("cpu.limit", 2.0), Map.of())));
        return Diagnosis.of(
                new Evidence(profiles, usage, List.of(), List.of(requests), null, List.of(), AppFrames.DEFAULT));
    }

    @Test
    void theLargerLossToRequestsComesFirstAndIsGiven() {
        Diagnosis diagnosis = of(
                List.of(
                        time("lock", "app.Stock.reserve;__futex_abstimed_wait_common", "POST /orders", 1.9),
                        time("cpu", "app.Search.rank", "GET /search", 4)),
                Map.of(),
                endpoint("POST /orders", 100, 5),
                endpoint("GET /search", 100, 8));

        assertThat(diagnosis.findings())
                .extracting(Finding::headline, finding -> finding.cost().text())
                .containsExactly(
                        tuple("CPU hot spot in app.Search.rank.", "50.0% of the time of GET /search"),
                        tuple("Lock contention in app.Stock.reserve.", "38.0% of the time of POST /orders"));
    }

    @Test
    void workThatOutlivesItsRequestsCostsThemOnlyItsShareOfThatWork() {
        Diagnosis diagnosis = of(
                List.of(time("cpu", "app.Join.probe", "POST /task", 12, "app.Sort.merge", "POST /task", 3)),
                Map.of(),
                endpoint("POST /task", 100, 1));

        assertThat(diagnosis.findings())
                .extracting(Finding::headline, finding -> finding.cost().text())
                .containsExactly(tuple("CPU hot spot in app.Join.probe.", "80.0% of the time of POST /task"));
    }

    @ParameterizedTest
    @CsvSource({"100, 0.04, false", "100, 0.2, true", "600, 0.04, true"})
    void fastAllocationIsAFindingOnlyIfItsPausesShowOrItIsVeryFast(
            long megabytesASecond, double pausedSeconds, boolean found) {
        ProfileBuilder alloc = ProfileBuilder.summing(new Signal("alloc", Units.BYTES, "test"), new Stacks.Builder());
        alloc.add(
                List.of(new Frame("app.Index.add", 0, Frame.Kind.JAVA)),
                Context.NONE,
                (10 * megabytesASecond) << 20,
                1000);
        Profile profile = alloc.build().with(Provenance.UNKNOWN.withPeriod(SECOND, 11 * SECOND, 10 * SECOND));

        assertThat(of(List.of(profile), Map.of("gc.pause.nanos", pausedSeconds * SECOND))
                        .findings())
                .filteredOn(finding -> finding.code().equals("allocation-pressure"))
                .hasSize(found ? 1 : 0);
    }

    @Test
    void aLossOutsideRequestsComesAfterOneInThem() {
        Diagnosis diagnosis = of(
                List.of(
                        time(
                                "lock",
                                "org.quartz.Store.acquire;java.util.concurrent.locks.LockSupport.park;__futex_abstimed_wait_common",
                                "",
                                30),
                        time("cpu", "app.Search.rank", "GET /search", 4)),
                Map.of(),
                endpoint("GET /search", 100, 8));

        assertThat(diagnosis.findings())
                .extracting(Finding::headline)
                .containsExactly("CPU hot spot in app.Search.rank.", "Lock contention in org.quartz.Store.acquire.");
    }

    @Test
    void loggingExplainsItsHotSpotAndItsLock() {
        String stack = "app.Audit.note;ch.qos.logback.classic.Logger.info";
        Diagnosis diagnosis = of(
                List.of(time("cpu", stack, "GET /a", 3), time("lock", stack, "GET /a", 2)),
                Map.of(),
                endpoint("GET /a", 100, 10));

        assertThat(diagnosis.findings())
                .extracting(Finding::code, finding -> finding.cost().text())
                .containsExactly(tuple("logging-in-requests", "50.0% of the time of GET /a"));
    }

    @Test
    void classesThatManyCallersLoadOnceAreAWarmUp() {
        Object[] rows = IntStream.range(0, 100)
                .boxed()
                .flatMap(n -> Stream.<Object>of(
                        "app.Owners.show;org.hibernate.A.m" + n + ";java.lang.ClassLoader.loadClass", "GET /a", 0.03))
                .toArray();

        assertThat(of(List.of(time("cpu", rows)), Map.of(), endpoint("GET /a", 100, 5))
                        .findings())
                .noneMatch(finding -> finding.code().startsWith("class-loading"));
    }

    @ParameterizedTest
    @CsvSource({"1.2,3,LOW", "4,6,HIGH"})
    void neighboursAreNamedAndAreUrgentOnlyIfTheyHoldWorkBack(
            double usedSeconds, double waitedSeconds, Finding.Severity severity) {
        Finding finding = of(
                        List.of(),
                        Map.of(
                                "cpu.nanos",
                                usedSeconds * SECOND,
                                "cpu.queue.nanos",
                                waitedSeconds * SECOND,
                                "machine.total.nanos",
                                20e9,
                                "machine.idle.nanos",
                                0.0))
                .findings()
                .get(0);

        assertThat(finding.headline()).startsWith("Other processes take the CPU");
        assertThat(finding.severity()).isEqualTo(severity);
    }

    @Test
    void nothingStandsOutOnlyInWhatWasChecked() {
        assertThat(of(List.of(), Map.of()).summary()).startsWith("Nothing was checked");
        assertThat(of(List.of(time("lock", "app.A.x", "", 0.1)), Map.of()).summary())
                .isEqualTo("Nothing stands out in what was checked: lock.");
    }

    @Test
    void stacksWithoutTheApplicationAreGrouped() {
        Profile cpu = time(
                "cpu",
                "start_thread;CompileBroker::compiler_thread_loop;PhaseChaitin::Split",
                "",
                4,
                "start_thread;WorkerThread::run;G1ParScanThreadState::trim",
                "",
                3,
                "java.lang.Thread.run;io.netty.Loop.run;epoll_wait",
                "",
                2,
                "app.A.x;memcpy",
                "",
                1);

        assertThat(Top.of(cpu, Query.ALL, Grouping.APP, Top.Order.SELF).frames())
                .extracting(Top.Row::name)
                .containsExactly("[JVM: JIT]", "[JVM: GC]", "[libraries]", "app.A.x");
    }
}
