package dev.dwell.core.diagnose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.core.Units;
import dev.dwell.core.memory.Ages;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.resources.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryRulesTest {
    private static final double MB = 1 << 20;
    private static final long STEP = 10_000_000_000L;
    private static final String MALLOC = "memory.part.bytes:malloc";

    /** Ten readings of ten seconds, of a JVM with a heap of 1,000 MB in a container of 2,000 MB. Sizes are in megabytes. */
    private static List<Usage> readings(double oldCycles, IntFunction<Map<String, Integer>> sizes) {
        return IntStream.range(0, 10)
                .mapToObj(at -> {
                    Map<String, Double> levels = new HashMap<>(Map.of(
                            "jvm.running", 1.0,
                            "heap.max.bytes", 1000 * MB,
                            "heap.live.error.bytes", 5 * MB,
                            "memory.limit.bytes", 2000 * MB,
                            "memory.used.bytes", 600 * MB,
                            "memory.rss.bytes", 600 * MB,
                            "memory.part.bytes:heap", 400 * MB));
                    sizes.apply(at).forEach((name, megabytes) -> levels.put(name, megabytes * MB));
                    return new Usage((at + 1) * STEP, STEP, Map.of("gc.old.cycles", oldCycles), levels, Map.of());
                })
                .toList();
    }

    private static List<Usage> heap(IntFunction<Integer> live) {
        return readings(1, at -> Map.of("heap.live.bytes", live.apply(at), "heap.collected.bytes", live.apply(at)));
    }

    private static List<Usage> mallocGrowing(int megabytesEach) {
        return readings(0, at -> {
            int more = megabytesEach * at;
            return Map.of(MALLOC, 100 + more, "memory.rss.bytes", 600 + more, "memory.used.bytes", 600 + more);
        });
    }

    /** Sampled for 20 s. Each site is a method with the megabytes that are left from the first half and from the second. */
    private static Profile live(String type, Map<String, List<Integer>> sites) {
        ProfileBuilder profile = ProfileBuilder.summing(new Signal(type, Units.BYTES, "test"), new Stacks.Builder());
        sites.forEach((method, halves) -> {
            for (int half = 0; half < 2; half++) {
                String age = Ages.state(2 * STEP * (1 - half), 2 * STEP);
                profile.add(
                        List.of(new Frame(method, 7, Frame.Kind.JAVA)),
                        new Context("", age, "byte[]", "", "", Map.of()),
                        Math.round(halves.get(half) * MB),
                        halves.get(half));
            }
        });
        return profile.build();
    }

    private static Evidence evidence(List<Usage> readings, Profile... profiles) {
        return new Evidence(
                List.of(profiles), List.of(readings), List.of(), List.of(), null, List.of(), AppFrames.DEFAULT);
    }

    @Test
    void theLeakIsTheSiteWhoseRateFitsTheGrowth() {
        Profile sampled = live(
                Signal.HEAP,
                Map.of(
                        "app.Cache.put", List.of(200, 200),
                        "app.Batch.read", List.of(0, 90),
                        "app.Start.load", List.of(90, 0),
                        "app.Sessions.add", List.of(19, 21)));

        Finding leak =
                MemoryRules.check(evidence(heap(at -> 100 + 20 * at), sampled)).get(0);

        assertThat(leak.code()).isEqualTo("heap-leak");
        assertThat(leak.frames()).containsExactly("app.Sessions.add");
        assertThat(leak.message()).contains("2.00 MB/s", "app.Sessions.add:7");
        // 720 MB are left, at 2 MB a second.
        assertThat((Double) leak.evidence().get("secondsLeft")).isCloseTo(360, within(0.01));
    }

    @Test
    void aLateBurstOfMallocDoesNotHideLeakingBuffers() {
        List<Usage> readings = readings(0, at -> {
            int buffers = 5 * at;
            int burst = 25 * Math.max(0, at - 7);
            return Map.of(
                    "memory.part.bytes:direct-buffers",
                    buffers,
                    MALLOC,
                    100 + burst,
                    "memory.rss.bytes",
                    600 + buffers + burst);
        });
        Profile sampled = live(Signal.NATIVE, Map.of("app.Frames.keep", List.of(25, 0)));

        assertThat(MemoryRules.check(evidence(readings, sampled)))
                .singleElement()
                .satisfies(leak -> {
                    assertThat(leak.code()).isEqualTo("native-leak");
                    assertThat(leak.message()).contains("direct buffers", "app.Frames.keep:7");
                    assertThat((Double) leak.evidence().get("bytesPerSecond")).isCloseTo(MB / 2, within(1.0));
                });
    }

    @Test
    void twoReadingsAMomentApartGiveNoRateOfGrowth() {
        Usage first = mallocGrowing(10).get(0);
        Usage second = mallocGrowing(10).get(1);
        Usage atExit = new Usage(first.endNanos() + STEP / 10, STEP / 10, Map.of(), second.levels(), Map.of());

        assertThat(MemoryReport.of(evidence(List.of(first, atExit)), List.of()).parts())
                .extracting(MemoryReport.Part::growthBytesPerSecond)
                .containsOnlyNulls();
        assertThat(MemoryReport.of(evidence(List.of(first, second)), List.of()).parts())
                .extracting(MemoryReport.Part::growthBytesPerSecond)
                .containsExactly(0.0, MB, 0.0);
    }

    @ParameterizedTest
    @CsvSource({"450, false", "950, true"})
    void aHeapThrashesOnlyIfWhatFillsItIsAlive(int live, boolean thrashes) {
        Map<String, Double> pauses = Map.of("gc.pauses", 50.0, "gc.pause.nanos", 0.6 * STEP, "gc.old.cycles", 5.0);
        List<Usage> paused = readings(5, at -> Map.of("heap.live.bytes", live, "heap.collected.bytes", 960)).stream()
                .map(reading -> new Usage(reading.endNanos(), STEP, pauses, reading.levels(), Map.of()))
                .toList();

        assertThat(CollectionRules.thrashing(evidence(paused))).hasSize(thrashes ? 1 : 0);
    }

    /** Ten readings, each after a collection of the old generation. */
    private static List<Finding> findings(int secondsApart, IntFunction<Map<String, Double>> levels) {
        long step = secondsApart * 1_000_000_000L;
        return MemoryRules.check(evidence(IntStream.range(0, 10)
                .mapToObj(at -> {
                    Map<String, Double> all = new HashMap<>(levels.apply(at));
                    all.putAll(Map.of(
                            "jvm.running",
                            1.0,
                            "heap.max.bytes",
                            1000 * MB,
                            "heap.live.bytes",
                            100 * MB,
                            "heap.collected.bytes",
                            100 * MB));
                    return new Usage((at + 1) * step, step, Map.of("gc.old.cycles", 1.0), all, Map.of());
                })
                .toList()));
    }

    @ParameterizedTest
    @CsvSource({"2, 400, 0", "2, 20, 1", "30, 400, 1"})
    void loadersThatComeBrieflyAmongManyOtherClassesAreAWarmUp(int secondsApart, double classesEach, int leaks) {
        assertThat(findings(
                        secondsApart,
                        at -> Map.of(
                                "classes.loaders:Generated",
                                40.0 + 6 * at,
                                "classes.loaded",
                                20_000 + classesEach * at)))
                .hasSize(leaks)
                .allMatch(finding -> finding.code().equals("class-loader-leak"));
    }

    @ParameterizedTest
    @CsvSource({
        "2, [other], 4, 4, 0",
        "2, worker, 1, 4, 0",
        "2, worker, 4, 4, 1",
        "2, [other], 40, 40, 1",
        "30, worker, 1, 4, 1"
    })
    void aFewMoreThreadsInManyPoolsAreAWarmUp(int secondsApart, String pool, double inPool, double inAll, int leaks) {
        boolean named = pool.equals("worker") && inPool == inAll;

        assertThat(findings(
                        secondsApart, at -> Map.of("threads", 185 + inAll * at, "pool.threads:" + pool, inPool * at)))
                .hasSize(leaks)
                .allMatch(finding -> finding.code().equals("thread-leak"))
                .allMatch(finding -> finding.message().contains("most of the new ones") == named);
    }

    @Test
    void survivorsWithoutGrowthAreACache() {
        Profile sampled = live(Signal.HEAP, Map.of("app.Cache.put", List.of(20, 20)));

        assertThat(MemoryRules.check(evidence(heap(at -> 300 + at % 3), sampled)))
                .isEmpty();
    }

    @Test
    void whatYoungCollectionsLeaveIsNoEvidence() {
        Evidence rising = evidence(
                readings(0, at -> Map.of("heap.collected.bytes", 100 + 50 * at)),
                live(Signal.HEAP, Map.of("app.Cache.put", List.of(50, 50))));

        MemoryReport report = MemoryReport.of(rising, List.of());

        assertThat(report.findings()).isEmpty();
        assertThat(report.notes()).extracting("code").contains("heap-not-judged");
    }

    @Test
    void aJvmThatFallsSilentAtItsCgroupsLimitWasKilled() {
        Evidence growing = evidence(mallocGrowing(145));

        assertThat(MemoryRules.check(growing.until(11 * STEP)))
                .extracting(Finding::code)
                .containsExactly("native-memory-growth");
        assertThat(MemoryRules.check(growing.until(20 * STEP)))
                .filteredOn(finding -> finding.code().equals("out-of-memory"))
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .contains("killed", "native memory grew by 14.5 MB/s");
    }

    @Test
    void aKillNamesTheGrowingPartEvenIfItWasTooSmallForAFinding() {
        List<Usage> growing = readings(
                0,
                at -> Map.of(
                        MALLOC,
                        10 + 5 * at,
                        "memory.part.bytes:heap",
                        100,
                        "memory.rss.bytes",
                        150 + 5 * at,
                        "memory.used.bytes",
                        150 + 5 * at,
                        "memory.limit.bytes",
                        200));

        assertThat(MemoryRules.check(evidence(growing).until(20 * STEP)))
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .contains("killed", "512 KB/s", "malloc");
    }

    @Test
    void aJvmThatFallsSilentFarFromAnyLimitIsNoFinding() {
        assertThat(MemoryRules.check(evidence(heap(at -> 300)).until(100 * STEP)))
                .isEmpty();
    }

    @Test
    void mallocThatGrowsThoughAllIsFreedIsFragmentation() {
        List<Usage> growing = mallocGrowing(20);

        assertThat(MemoryRules.check(evidence(growing, live(Signal.NATIVE, Map.of("app.Zip.pack", List.of(0, 3))))))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.code()).isEqualTo("malloc-fragmentation");
                    assertThat(finding.advice()).contains("MALLOC_ARENA_MAX");
                });
        assertThat(MemoryRules.check(evidence(growing, live(Signal.NATIVE, Map.of("app.Zip.pack", List.of(20, 20))))))
                .extracting(Finding::code)
                .containsExactly("native-leak");
    }

    @Test
    void trackingNamesTheCategoryThoughTheLastReadingLacksIt() {
        List<Usage> tracked = readings(
                0,
                at -> at == 9
                        ? Map.of(MALLOC, 280, "memory.rss.bytes", 780)
                        : Map.of(
                                MALLOC,
                                100 + 20 * at,
                                "memory.rss.bytes",
                                600 + 20 * at,
                                "memory.nmt.bytes:Symbol",
                                20 * at));

        assertThat(MemoryRules.check(evidence(tracked)).get(0).message()).contains("160 MB of it under Symbol");
    }

    @Test
    void humongousObjectsThatAreDwellsOwnAreNoFinding() {
        List<Usage> collected = List.of(new Usage(
                STEP, STEP, Map.of("gc.count:G1 Humongous Allocation", 9.0, "gc.pauses", 20.0), Map.of(), Map.of()));

        assertThat(MemoryRules.check(evidence(
                        collected, live(Signal.HUMONGOUS, Map.of("app.Export.all", List.of(5, 5))))))
                .extracting(Finding::code)
                .containsExactly("humongous-allocation");
        assertThat(MemoryRules.check(evidence(
                        collected,
                        live(Signal.HUMONGOUS, Map.of("dev.dwell.agent.sample.AsyncRun.read", List.of(5, 5))))))
                .isEmpty();
    }

    @Test
    void aRiseBetweenTwoVersionsIsPutDownToItsPart() {
        MemoryReport before = MemoryReport.of(evidence(readings(0, at -> Map.of(MALLOC, 100))), List.of());
        MemoryReport after =
                MemoryReport.of(evidence(readings(0, at -> Map.of(MALLOC, 350, "memory.rss.bytes", 860))), List.of());

        assertThat(after.against(before).findings()).singleElement().satisfies(finding -> {
            assertThat(finding.code()).isEqualTo("rss-rise");
            assertThat(finding.message()).contains("from 600 MB to 860 MB", "malloc, by 250 MB");
        });
        assertThat(before.against(after).findings()).isEmpty();
    }

    @Test
    void useJudgesTheHeapByItsEndAndNotItsAverage() {
        UseReport report = UseReport.of(List.of(heap(at -> 50 + 100 * at)), List.of());

        assertThat(report.bottleneck()).isEqualTo("heap");
        assertThat(report.summary()).contains("95.0% used");
    }
}
