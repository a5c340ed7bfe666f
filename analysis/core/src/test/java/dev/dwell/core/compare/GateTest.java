package dev.dwell.core.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.core.Stacked;
import dev.dwell.core.profile.AgentWork;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Top;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Simulated runs, whose true change is known. The benchmark does the same with real JVMs. */
class GateTest {
    private final Random random = new Random(1);

    /** Runs in which the whole and each of five frames vary by the given deviations, and one frame is multiplied. */
    private List<Profile> runs(String type, int count, double whole, double each, double hot) {
        return IntStream.range(0, count)
                .mapToObj(run -> {
                    double speed = Math.exp(random.nextGaussian() * whole);
                    Map<String, Long> weights = new TreeMap<>();
                    IntStream.range(0, 5)
                            .forEach(frame -> weights.put(
                                    "app.Main.run;app.Work.step" + frame,
                                    Math.round(4000
                                            * speed
                                            * Math.exp(random.nextGaussian() * each)
                                            * (frame == 0 ? hot : 1))));
                    return counted(type, weights);
                })
                .toList();
    }

    private static Profile counted(String type, Map<String, Long> weights) {
        return Stacked.of(type, weights).with(Provenance.UNKNOWN.withOperations(100));
    }

    private static Judgement judge(List<Profile> base, List<Profile> fresh) {
        return Gate.judge(base, fresh, null, 0.05, AppFrames.DEFAULT);
    }

    private static long count(int trials, Judgement.Verdict verdict, Supplier<Judgement> trial) {
        return Stream.generate(trial)
                .limit(trials)
                .filter(judgement -> judgement.verdict() == verdict)
                .count();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 5})
    void identicalNoisyBuildsAlmostNeverFail(int runs) {
        assertThat(count(
                        300,
                        Judgement.Verdict.FAIL,
                        () -> judge(runs("cpu", runs, 0.1, 0.15, 1), runs("cpu", runs, 0.1, 0.15, 1))))
                .isLessThanOrEqualTo(3);
    }

    @Test
    void steadyAllocationPassesAndTenPercentMoreFails() {
        assertThat(count(
                        50,
                        Judgement.Verdict.PASS,
                        () -> judge(runs("alloc", 5, 0.01, 0.01, 1), runs("alloc", 5, 0.01, 0.01, 1))))
                .isGreaterThanOrEqualTo(45);
        assertThat(count(
                        50,
                        Judgement.Verdict.FAIL,
                        () -> judge(runs("alloc", 5, 0.01, 0.01, 1), runs("alloc", 5, 0.01, 0.01, 1.5))))
                .isGreaterThanOrEqualTo(45);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 12})
    void aDoubledHotSpotFailsOnANoisyMachineAndIsBlamed(int runs) {
        Judgement judgement = judge(runs("cpu", runs, 0.1, 0.05, 1), runs("cpu", runs, 0.1, 0.05, 2));

        assertThat(judgement.verdict()).isEqualTo(Judgement.Verdict.FAIL);
        assertThat(judgement.frames().get(0).name()).isEqualTo("app.Work.step0");
    }

    @Test
    void aMethodThatHalfTheJvmsInlineDoesNotHideADoubledHotSpot() {
        List<Profile> all = IntStream.range(0, 10)
                .mapToObj(run -> {
                    double speed = 1 + 0.1 * (run % 5);
                    long visible = run % 2 == 0 ? 400 : 0;
                    int hot = (run < 5 ? 1000 : 2000) + 50 * (run % 5);
                    return counted(
                            "cpu",
                            Map.of(
                                    "app.Main.run;app.Work.hot",
                                    Math.round(speed * hot),
                                    "app.Main.run;app.Work.sort",
                                    Math.round(speed * (9000 - visible)),
                                    "app.Main.run;app.Work.sort;app.Work.check",
                                    Math.round(speed * visible)));
                })
                .toList();

        Judgement judgement = judge(all.subList(0, 5), all.subList(5, 10));

        assertThat(judgement.verdict()).isEqualTo(Judgement.Verdict.FAIL);
        assertThat(judgement.frames().get(0).name()).isEqualTo("app.Work.hot");
    }

    @Test
    void aFrameWithOneSampleDoesNotExplainAChange() {
        List<Profile> all = IntStream.range(0, 6)
                .mapToObj(run -> counted(
                        "alloc",
                        Map.of("app.Work.steady", 30L, "app.Work.rare" + run, 1L, "app.Work.grew", run < 3 ? 0L : 3L)))
                .toList();

        assertThat(new RunTable(all, 3, Basis.RUN).places(AppFrames.DEFAULT))
                .extracting(Judgement.Blame::name)
                .containsExactly("app.Work.grew");
    }

    @Test
    void oneCpuRunASideSettlesOnlyAHugeChange() {
        Judgement same = judge(runs("cpu", 1, 0, 0, 1), runs("cpu", 1, 0, 0, 1));

        assertThat(same.verdict()).isEqualTo(Judgement.Verdict.INCONCLUSIVE);
        assertThat(same.comparison().runsToSettle()).isGreaterThan(5);
        assertThat(judge(runs("cpu", 1, 0, 0, 1), runs("cpu", 1, 0, 0, 11)).verdict())
                .isEqualTo(Judgement.Verdict.FAIL);
    }

    @Test
    void workThatOnlyMovedIsNoRegression() {
        List<Long> speeds = List.of(900L, 1100L, 1000L, 850L, 1150L);

        Judgement judgement = judge(
                speeds.stream()
                        .map(weight -> counted("cpu", Map.of("app.A.old", weight, "app.A.rest", 2 * weight)))
                        .toList(),
                speeds.stream()
                        .map(weight -> counted("cpu", Map.of("app.A.renamed", weight, "app.A.rest", 2 * weight)))
                        .toList());

        assertThat(judgement.verdict()).isEqualTo(Judgement.Verdict.INCONCLUSIVE);
    }

    @Test
    void runsWithoutSamplesNeverPass() {
        assertThat(judge(List.of(counted("alloc", Map.of("a", 9000L))), List.of(counted("alloc", Map.of())))
                        .verdict())
                .isEqualTo(Judgement.Verdict.INCONCLUSIVE);
    }

    @Test
    void budgetsNeedNoBaseline() {
        List<Profile> run = List.of(counted("cpu", Map.of("a;json", 400L, "a;b", 600L)));

        assertThat(Stream.of(
                        Budgets.maxShare(run, "json=39%"),
                        Budgets.maxShare(run, "json=41%"),
                        Budgets.maxPerOperation(run, "9.9"),
                        Budgets.maxPerOperation(run, "10")))
                .extracting(judgement -> judgement.verdict().name())
                .containsExactly("FAIL", "PASS", "FAIL", "PASS");
    }

    @ParameterizedTest
    @CsvSource({"1,6.314", "2,2.920", "3,2.353", "8,1.860", "20,1.725"})
    void studentsQuantilesMatchTheTables(int degrees, double expected) {
        assertThat(StudentsT.exceededWith(0.05, degrees)).isCloseTo(expected, within(0.002));
    }

    /** The first method's caller has the same total in every run, and the JIT decides which callee is charged. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5})
    void timeThatInliningMovesIsNeitherAFailureNorAChangeInADiff(int runs) {
        Function<String, List<Profile>> charging = callee -> IntStream.range(0, runs)
                .mapToObj(run -> counted(
                        "cpu",
                        Map.of(
                                "app.A.search;app.A.sort;" + callee,
                                40L + run,
                                "app.A.search;app.A.sort",
                                400L - 9L * run,
                                "app.A.search;app.A.read",
                                500L + 70L * run)))
                .toList();
        List<Profile> base = charging.apply("app.A.compare");
        List<Profile> fresh = charging.apply("app.A.lambda$sort$0");

        assertThat(judge(base, fresh).verdict()).isNotEqualTo(Judgement.Verdict.FAIL);
        assertThat(Diff.of(base.get(0), fresh.get(0), null, Query.ALL, Grouping.METHOD, Top.Order.SELF)
                        .frames())
                .noneMatch(Diff.Row::beyondNoise);
    }

    @Test
    void aShareThatGrewBecauseAnotherPartGotCheaperIsNoRegression() {
        assertThat(count(
                        100,
                        Judgement.Verdict.FAIL,
                        () -> judge(runs("cpu", 5, 0.2, 0.02, 2), runs("cpu", 5, 0.2, 0.02, 1))))
                .isZero();
    }

    @Test
    void aFailureThatTheTotalsIntervalDoesNotShowSaysSo() {
        List<Judgement> failures = Stream.generate(
                        () -> judge(runs("cpu", 5, 0.3, 0.02, 1), runs("cpu", 5, 0.3, 0.02, 2)))
                .limit(40)
                .filter(judgement -> judgement.verdict() == Judgement.Verdict.FAIL
                        && judgement.comparison().changeLow() < 0)
                .toList();

        assertThat(failures)
                .isNotEmpty()
                .allSatisfy(failure ->
                        assertThat(failure.reasons().get(1)).startsWith("The total alone does not settle it"));
    }

    @Test
    void theAgentsWorkIsLeftOutButNotTheCodeUnderItsWrappers() {
        Profile profile = Stacked.of(
                "cpu",
                Map.of(
                        "java.lang.Thread.run;dev.dwell.agent.Profiler.run;dev.dwell.jfr.JfrChunk.read;java.util.HashMap.get",
                                30L,
                        "app.A.run;java.lang.DwellBridge.enter;dev.dwell.agent.hook.Site.entered", 5L,
                        "dev.dwell.agent.request.HandedWork.run;app.A.task;com.google.protobuf.Parser.parse", 100L));

        assertThat(AgentWork.removeFrom(profile).totalWeight()).isEqualTo(100);
    }

    @Test
    void aBaselineKeepsItsRunsThroughItsTextAndRefusesAnyOther() {
        Baseline both = Baseline.of(
                        counted("alloc", Map.of("app.A.a;java.B.b", 700L, "app.A.c d", 300L)), AppFrames.DEFAULT)
                .plus(Baseline.of(counted("alloc", Map.of("app.A.a", 900L)), AppFrames.DEFAULT));

        assertThat(both.text()).contains("700\t900\tapp.A.a\n", "300\t0\tapp.A.c d\n");
        assertThat(Baseline.parse(both.text().replace("\n", "\r\n")).runs())
                .extracting(Profile::totalWeight)
                .containsExactly(1000L, 900L);
        assertThatThrownBy(() -> Baseline.parse(both.text() + "<<<<<<< HEAD\n")).hasMessageContaining("<<<<<<< HEAD");
    }
}
