package dev.dwell.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.report.Top;
import dev.dwell.formats.jfr.JfrHints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class CorpusTest {
    private static final List<String> REFUSED_FORMAT = List.of("elastic-recording.jfr", "jmc-8u60.jfr");

    @BeforeAll
    static void skipWithoutTheData() {
        TestData.folder();
    }

    private static long count(Recording recording, String event) {
        return recording.profiles().stream()
                .filter(profile -> profile.signal().event().equals(event))
                .mapToLong(Profile::totalCount)
                .max()
                .orElse(0);
    }

    @TestFactory
    Stream<DynamicTest> jfrFilesGiveTheirKnownCountsAndTopLeaf() throws IOException {
        return TestData.eachRow("corpus/jfr-expected.tsv", row -> {
            String file = "corpus/jfr/" + row.get("file");
            if (REFUSED_FORMAT.contains(row.get("file")) || row.get("oracle").equals("none")) {
                assertThatThrownBy(() -> TestData.read(file)).isInstanceOf(BadInputException.class);
                return;
            }
            Recording recording = TestData.read(file);
            row.forEach((column, cell) -> {
                if (column.startsWith("jdk.")) {
                    assertThat(count(recording, column)).as(column).isEqualTo(Long.parseLong(cell));
                }
            });
            Matcher other =
                    Pattern.compile("((?:datadog|profiler)\\.\\w+)=(\\d+)").matcher(row.get("other_sample_events"));
            while (other.find()) {
                assertThat(count(recording, other.group(1)))
                        .as(other.group(1))
                        .isEqualTo(Long.parseLong(other.group(2)));
            }
            if (!row.get("top_leaf").isEmpty()) {
                Top.Row first = Profiles.top(recording.find(null, "jdk.ExecutionSample"))
                        .frames()
                        .get(0);
                assertThat(first.name())
                        .isIn(Arrays.stream(row.get("top_leaf").split(" \\| "))
                                .map(FrameNames::normalize)
                                .toList());
                assertThat(first.selfSamples()).isEqualTo(Long.parseLong(row.get("top_leaf_count")));
            }
            if (!row.get("alloc_sample_weight_bytes").isEmpty()) {
                assertThat(uncorrectedBytes(file)).isEqualTo(Long.parseLong(row.get("alloc_sample_weight_bytes")));
            }
        });
    }

    private static long uncorrectedBytes(String file) {
        try (Bytes bytes = Bytes.open(TestData.path(file), Long.MAX_VALUE);
                Unpacked input = Unpacked.of(bytes, 1 << 30)) {
            return Recordings.read(input, ReadOptions.SUMS, new JfrHints(false, false, 0, null))
                    .find(null, "jdk.ObjectAllocationSample")
                    .totalWeight();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void refusesTheOldJfrFormatByName() {
        assertThatThrownBy(() -> TestData.read("corpus/jfr/elastic-recording.jfr"))
                .hasMessageContaining("JFR format 0.9");
    }

    @Test
    void weighsWallSamplesByTheirMultiplier() {
        Profile wall = TestData.read("corpus/jfr/made-asprof45-cpu-wall-alloc-lock.jfr")
                .select(Profiles.query("type", "wall"));

        assertThat(wall.totalWeight()).isEqualTo(8141 * 10_000_000L);
    }

    @TestFactory
    Stream<DynamicTest> pprofFilesGiveTheirKnownTotals() throws IOException {
        return TestData.eachRow("corpus/pprof-expected.tsv", row -> {
            String file = "corpus/pprof/" + row.get("file");
            if (row.get("total").isEmpty()) {
                assertThatThrownBy(() -> TestData.read(file)).hasMessageContaining("legacy format");
                return;
            }
            Recording recording = TestData.read(file);
            Top top = Profiles.top(recording.select(Profiles.query("type", row.get("sample_type"))));
            assertThat(top.unit()).isEqualTo(row.get("unit"));
            assertThat(top.total()).hasToString(row.get("total"));
            assertThat(top.frames().get(0).name()).isEqualTo(row.get("top_leaf"));
            assertThat(top.frames().get(0).self()).hasToString(row.get("top_leaf_value"));
            // Parca's file has only counts, and a period of CPU time. They are shown as cpu unless asked for.
            assertThat(recording
                            .types()
                            .get(row.get("file").equals("parca-profile.pb.gz") ? 1 : 0)
                            .equals(row.get("sample_type")))
                    .isEqualTo(row.get("is_default").equals("1"));
        });
    }

    @TestFactory
    Stream<DynamicTest> collapsedFilesGiveTheirKnownTotals() throws IOException {
        return TestData.eachRow("corpus/collapsed-expected.tsv", row -> {
            Profile profile =
                    TestData.read("corpus/collapsed/" + row.get("file")).select(Query.ALL);
            Top top = Profiles.top(profile);
            assertThat(top.total()).hasToString(row.get("total"));
            assertThat(top.frames().get(0).name())
                    .isIn(List.of(row.get("top_leaf_suffix_stripped").split(" \\| ")));
            assertThat(top.frames().get(0).self()).hasToString(row.get("count_suffix_stripped"));
            assertThat(top.notes().stream()
                            .filter(note -> note.code().equals("lines-skipped"))
                            .map(note -> note.message().split(" ")[1])
                            .findFirst()
                            .orElse("0"))
                    .isEqualTo(row.get("skipped_lines"));
            if (!row.get("file").startsWith("flamegraph") && !row.get("file").contains("threads-sig")) {
                // The table counts Lpkg/Class;::method as two frames, and so a thread's name with a semicolon.
                assertThat(Profiles.stacks(profile).keySet().stream()
                                .mapToInt(List::size)
                                .max())
                        .hasValue(Integer.parseInt(row.get("max_depth")));
            }
        });
    }

    @Test
    void readsAsyncProfilersOtlp() {
        Profile profile = TestData.read("corpus/otlp/made-asprof45.otlp").select(Query.ALL);

        assertThat(profile.signal().type() + " " + profile.signal().unit()).isEqualTo("cpu nanoseconds");
        assertThat(profile.totalWeight()).isEqualTo(profile.totalCount() * 10_000_000);
        assertThat(Profiles.top(profile).frames().get(0).name()).isEqualTo("Demo.spin");
    }

    @Test
    void aRecordingHasNoMoreCpuTimeThanItsMachineHad() {
        Profile cpu = TestData.read("corpus/jfr/made-asprof45-jfrsync.jfr").select(Query.ALL);

        assertThat(cpu.totalWeight()).isLessThanOrEqualTo(2 * cpu.provenance().durationNanos());
        assertThat(Profiles.codes(cpu)).contains("cpu-impossible");
    }

    @Test
    void pyroscopesSpansAreRequestsEvenWithoutTheirNames() {
        assertThat(TestData.read("corpus/jfr/grafana-new_spancontext.jfr.gz")
                        .select(Query.ALL)
                        .contexts())
                .extracting(Context::request)
                .contains("[span name 1]", "[span name 2]");
    }
}
