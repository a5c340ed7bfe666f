package dev.dwell.core.diagnose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.core.Stacked;
import dev.dwell.core.counters.Correlation;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.resources.Resource;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.resources.UseSeries;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The faults that a test cannot plant on every machine, from written readings and profiles. */
class DiagnosisTest {
    private static Usage second(Map<String, Double> amounts, Map<String, Double> levels) {
        return new Usage(2_000_000_000, 1_000_000_000, amounts, levels, Map.of("fd.open", "no permission"));
    }

    private static UseReport use(Map<String, Double> amounts, Map<String, Double> levels) {
        return UseReport.of(List.of(List.of(second(amounts, levels))), List.of());
    }

    private static List<Finding> findings(Profile... profiles) {
        return Diagnosis.of(new Evidence(
                        List.of(profiles), List.of(), List.of(), List.of(), null, List.of(), AppFrames.DEFAULT))
                .findings();
    }

    @Test
    void utilizationIsOfWhatTheProcessMayUse() {
        UseReport report = use(Map.of("cpu.nanos", 5.3e9), Map.of("cpu.limit", 15.0));

        assertThat(report.resources().get(0).utilization()).isCloseTo(0.35, within(0.005));
        assertThat(report.bottleneck()).isNull();
        assertThat(report.headroom()).isCloseTo(0.65, within(0.005));
        assertThat(report.resources().get(4))
                .extracting(Resource::utilization, row -> row.details().utilization())
                .containsExactly(null, "unavailable: no permission");
    }

    @Test
    void aBusyNeighbourDoesNotMakeAnIdleProcessThePatient() {
        UseReport report = use(
                Map.of(
                        "cpu.nanos",
                        1e6,
                        "cpu.queue.nanos",
                        2e7,
                        "cpu.pressure.nanos",
                        9e8,
                        "machine.total.nanos",
                        2e9,
                        "machine.idle.nanos",
                        0.0,
                        "disk.busy.nanos:a",
                        1e9,
                        "disk.bytes:a",
                        5e8,
                        "disk.own.bytes",
                        10.0,
                        "memory.swapped.pages",
                        9000.0),
                Map.of(
                        "cpu.limit",
                        2.0,
                        "memory.used.bytes",
                        99e6,
                        "memory.limit.bytes",
                        100e6,
                        "memory.rss.bytes",
                        1e6));

        assertThat(report.bottleneck()).isNull();
        assertThat(report.findings()).isEmpty();
    }

    @Test
    void aBurstyProcessCanBeThrottledAtLowUtilization() {
        UseReport report = use(
                Map.of("cpu.nanos", 0.8e9, "cpu.periods", 10.0, "cpu.throttled.periods", 4.0),
                Map.of("cpu.limit", 2.0));

        assertThat(report.bottleneck()).isEqualTo("cpu");
        assertThat(report.findings().get(0))
                .extracting(Finding::code, Finding::severity)
                .containsExactly("cpu-throttled", Finding.Severity.HIGH);
    }

    @Test
    void collectionIsNamedBeforeTheCpuThatItBurns() {
        assertThat(use(Map.of("cpu.nanos", 2e9, "gc.pause.nanos", 4e8), Map.of("cpu.limit", 2.0))
                        .bottleneck())
                .isEqualTo("heap");
    }

    @Test
    void aFrameIsConfirmedOnlyWhereMissesAndTimeAreBothHigh() {
        Profile misses = Stacked.of(
                "cache-misses",
                Map.of("app.A.find;java.util.HashMap.getNode", 400L, "app.A.copy", 580L, "app.A.add", 20L));
        Profile cycles = Stacked.of(
                "cycles", Map.of("app.A.find;java.util.HashMap.getNode", 500L, "app.A.copy", 10L, "app.A.add", 490L));

        assertThat(Correlation.of(misses, cycles, Query.ALL, Grouping.METHOD).frames())
                .containsExactly(
                        new Correlation.Row("java.util.HashMap.getNode", 0.4, 0.5, true, false),
                        new Correlation.Row("app.A.add", 0.02, 0.49, false, false),
                        new Correlation.Row("app.A.copy", 0.58, 0.01, false, true));
        Finding stalled = findings(misses, cycles).get(0);
        assertThat(stalled.code()).isEqualTo("memory-stalled");
        assertThat(stalled.message()).contains("is stalled on memory", "pointer chasing", "app.A.find");
    }

    @ParameterizedTest
    @CsvSource({"900,4000,false", "900,100,true"})
    void residentMemoryThatTheHeapExplainsIsNoLeak(double growthMb, double committedMb, boolean leak) {
        List<Usage> readings = IntStream.range(0, 4)
                .mapToObj(step -> new Usage(
                        (step + 1) * 1_000_000_000L,
                        1_000_000_000,
                        Map.of("gc.pauses", 1.0),
                        Map.of(
                                "memory.rss.bytes",
                                (200 + growthMb * step / 3) * 1e6,
                                "heap.committed.bytes",
                                committedMb * 1e6,
                                "heap.used.bytes",
                                50e6),
                        Map.of()))
                .toList();

        assertThat(UseReport.of(List.of(readings), List.of()).findings().stream()
                        .anyMatch(finding -> finding.code().equals("native-memory-growth")))
                .isEqualTo(leak);
    }

    @Test
    void aSeriesIsNullWhereNothingWasRead() {
        UseSeries series = UseSeries.of(
                List.of(List.of(second(Map.of("cpu.nanos", 1e9), Map.of("cpu.limit", 4.0)))),
                0,
                3_000_000_000L,
                1_000_000_000);

        assertThat(series.series().get("cpu")).containsExactly(null, 0.25, null);
    }

    @ParameterizedTest
    @CsvSource({
        "memory, memory.used.bytes, memory.limit.bytes",
        "file-descriptors, fd.open, fd.limit",
        "heap, heap.live.bytes, heap.max.bytes"
    })
    void eachInstanceIsJudgedByItsOwnLimit(String resource, String used, String limit) {
        List<Usage> small = holding(used, 400, limit, 1_000);
        List<Usage> large = holding(used, 2_450, limit, 4_000);
        List<Usage> full = holding(used, 990, limit, 1_000);

        assertThat(UseReport.of(List.of(large, small), List.of()).bottleneck()).isNull();
        for (List<List<Usage>> jvms : List.of(List.of(full, small, large), List.of(large, small, full))) {
            UseReport report = UseReport.of(jvms, List.of());
            assertThat(report.bottleneck()).isEqualTo(resource);
            assertThat(report.summary()).contains("99.0% used");
            assertThat(UseSeries.of(jvms, 1_000_000_000, 2_000_000_000, 1_000_000_000)
                            .series()
                            .get(resource))
                    .containsExactly(0.99);
        }
    }

    private static List<Usage> holding(String used, double amount, String limit, double most) {
        return List.of(second(
                Map.of(),
                Map.of(used, amount, limit, most, "memory.rss.bytes", amount, "heap.collected.bytes", amount)));
    }

    @Test
    void aCodeCacheThatIsFullInOneInstanceIsFoundWhicheverReportedLast() {
        List<Usage> stopped = List.of(second(Map.of(), Map.of("code.stopped", 1.0)));
        List<Usage> healthy =
                List.of(new Usage(3_000_000_000L, 1_000_000_000, Map.of(), Map.of("code.stopped", 0.0), Map.of()));

        assertThat(UseReport.of(List.of(stopped, healthy), List.of()).findings())
                .extracting(Finding::code)
                .contains("code-cache-full");
    }
}
