package dev.dwell.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dwell.core.answer.Report;
import dev.dwell.core.compare.Diff;
import dev.dwell.core.compare.Gate;
import dev.dwell.core.compare.Judgement;
import dev.dwell.core.diagnose.Finding;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Share;
import dev.dwell.core.report.Top;
import dev.dwell.core.source.RecordingSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The conclusions that real recordings of an OpenSearch node should lead to. */
class OpenSearchTest {
    private static Profile profile(String name, String type, long requests) {
        Profile profile =
                TestData.read("opensearch/recordings/" + name + ".jfr.gz").select(Profiles.query("type", type));
        return profile.with(profile.provenance().withOperations(requests));
    }

    private static Diff diff(Profile before, Profile after) {
        return Diff.of(before, after, null, Query.ALL.withLimit(0), Grouping.METHOD, Top.Order.SELF);
    }

    @ParameterizedTest
    @CsvSource({"ap-size10000-a,1009,177,2495606120", "ap-size10000-b,688,118,1844441666", "ap-size10,56,231,685243109"
    })
    void sharesAndBytesMatchTheJdksReader(String name, long queue, long ordinals, long written, @TempDir Path folder)
            throws IOException {
        Path file = folder.resolve("plain.jfr");
        try (InputStream in =
                new GZIPInputStream(Files.newInputStream(TestData.path("opensearch/recordings/" + name + ".jfr.gz")))) {
            Files.copy(in, file);
        }
        List<RecordedEvent> samples = RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.hasField("tlabSize"))
                .toList();
        double interval = samples.stream()
                .mapToLong(event -> event.getLong("tlabSize"))
                .min()
                .orElseThrow();
        double bytes = samples.stream()
                .mapToDouble(event -> event.getLong("allocationSize"))
                .map(size -> size / (1 - Math.exp(-size / interval)))
                .sum();
        Profile cpu = profile(name, "cpu", 1);
        Profile alloc = profile(name, "alloc", 1);

        assertThat(Share.of(cpu, new NamePattern("BucketPriorityQueue"), Query.ALL)
                        .samples())
                .isEqualTo(queue);
        Share loose = Share.of(cpu, new NamePattern("OrdinalMap"), Query.ALL);
        assertThat(loose.samples()).isEqualTo(ordinals);
        assertThat(loose.frames()).anyMatch(frame -> frame.name().contains("GlobalOrdinalMapping"));
        assertThat(samples.stream()
                        .mapToLong(event -> event.getLong("tlabSize"))
                        .sum())
                .isEqualTo(written);
        assertThat((double) alloc.totalWeight()).isCloseTo(bytes, withinPercentage(0.001));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "alloc"})
    void twoRecordingsOfOneLoadShowNoChange(String type) {
        Profile a = profile("ap-size10000-a", type, 105);
        Profile b = profile("ap-size10000-b", type, 76);

        assertThat(diff(a, b).beyondNoise()).isFalse();
        assertThat(diff(a, b).frames()).noneMatch(Diff.Row::beyondNoise);
        assertThat(Gate.judge(List.of(a), List.of(b), null, 0.05, AppFrames.DEFAULT)
                        .verdict())
                .isNotEqualTo(Judgement.Verdict.FAIL);
        assertThat(Gate.judge(List.of(b), List.of(a), null, 0.05, AppFrames.DEFAULT)
                        .verdict())
                .isNotEqualTo(Judgement.Verdict.FAIL);
    }

    @ParameterizedTest
    @CsvSource({"cpu,-0.81", "alloc,-0.925"})
    void aSmallerResultCostsFarLessPerRequest(String type, double change) {
        Profile large = profile("ap-size10000-a", type, 105);
        Profile small = profile("ap-size10", type, 384);

        Diff diff = diff(large, small);

        assertThat(diff.after() / diff.before() - 1).isCloseTo(change, within(0.006));
        assertThat(diff.beyondNoise()).isTrue();
        assertThat(Gate.judge(List.of(large), List.of(small), null, 0.05, AppFrames.DEFAULT)
                        .verdict())
                .isEqualTo(Judgement.Verdict.PASS);
        assertThat(Gate.judge(List.of(small), List.of(large), null, 0.05, AppFrames.DEFAULT)
                        .verdict())
                .isEqualTo(Judgement.Verdict.FAIL);
    }

    @Test
    void aSiteWhoseShareGrewHasNotRegressedPerRequest() {
        Diff.Row site =
                diff(profile("ap-size10000-a", "alloc", 105), profile("ap-size10", "alloc", 384)).frames().stream()
                        .filter(row -> row.name().endsWith(".Packed64.<init>"))
                        .findFirst()
                        .orElseThrow();

        assertThat(site.before()).isCloseTo(0.77e6, within(0.01e6));
        assertThat(site.after()).isCloseTo(0.68e6, within(0.01e6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ap-size10000-a", "ap-size10000-b", "jfr25-profile-size10000"})
    void theDiagnosisIsAllocationAndTheBucketQueueAndNoLock(String name) {
        List<Finding> findings = Report.FINDINGS
                .of(new RecordingSource(TestData.read("opensearch/recordings/" + name + ".jfr.gz")), Question.ALL)
                .findings();

        assertThat(findings)
                .extracting(Finding::code)
                .contains("allocation-pressure", "hot-spot")
                .doesNotContain("lock-contention");
        assertThat(findings)
                .anyMatch(finding ->
                        finding.code().equals("hot-spot") && finding.message().contains("BucketPriorityQueue"));
    }

    @Test
    void aLateAttachIsNoted() {
        assertThat(Profiles.codes(profile("ap-size10", "cpu", 384))).contains("inlined-leaves");
    }

    @Test
    void aJdkRecordingUsesOneSamplerAndCorrectsFirstAllocations() {
        Profile cpu = profile("jfr25-profile-size10000", "cpu", 104);
        Profile alloc = profile("jfr25-profile-size10000", "alloc", 104);

        assertThat(cpu.signal().event()).isEqualTo("jdk.CPUTimeSample");
        assertThat(cpu.totalCount()).isEqualTo(1093);
        assertThat(Trust.of(cpu).lost()).isCloseTo(20.0 / 1113, within(0.001));
        assertThat(alloc.totalWeight() / 104.0).isCloseTo(23.9e6, withinPercentage(1));
        assertThat(Profiles.codes(alloc)).contains("first-allocation-samples");
        assertThat(profile("jfr25-profile-size10000", "lock", 104).totalWeight())
                .isLessThan(100_000_000);
    }
}
