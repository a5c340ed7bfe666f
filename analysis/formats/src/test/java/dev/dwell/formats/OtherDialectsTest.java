package dev.dwell.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.core.Note;
import dev.dwell.core.counters.CounterRun;
import dev.dwell.core.diagnose.UseReport;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.perfstat.PerfStatReader;
import dev.dwell.formats.sar.SarReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Texts as other tools, locales and editors leave them. */
public class OtherDialectsTest {
    public static final String PERF_SCRIPT = """
            # captured on a test machine
            C2 CompilerThre  42/43 [001] 9001.100000:   10000000 cpu-clock:pppH:\s
            \tffffffff81001234 do_syscall_64+0x34 ([kernel.kallsyms])
            \t    7f10aa000100 Compile::Optimize()+0x100 (/usr/lib/libjvm.so)

            java    44 9001.600000:   30000000 cpu-clock:\s
            \t    7f10aa001234 long com.shop.Cart.total(int, java.lang.String)+0x34 (/tmp/perf-42.map)
            \t    7f10aa001000 Lcom/shop/Job;::run+0x1 (/tmp/perf-42.map)
            a stray line

                        java    44 9002.100000:          7 page-faults:u:      7f10aa000100 memset+0x1 (/usr/lib/libc.so.6)
            """;
    public static final String SPEEDSCOPE = """
            {"profiles": [
              {"type": "evented", "name": "main", "unit": "milliseconds", "events": [
                {"type": "O", "frame": 0, "at": 0}, {"type": "O", "frame": 1, "at": 2}, {"type": "C", "frame": 1, "at": 2.5}, {"type": "C", "frame": 0, "at": 9}]},
              {"type": "sampled", "name": "worker", "unit": "seconds", "samples": [[0, 1], [1]], "weights": [0.01, 0.02]}],
             "shared": {"frames": [{"name": "a"}, {"name": "b"}]}}
            """;

    private static Recording read(String text) {
        return Recordings.read(text.getBytes(UTF_8), ReadOptions.SUMS);
    }

    private static Profile profile(String text) {
        return read(text).select(Query.ALL);
    }

    private static Double utilization(String sar, String resource) {
        return UseReport.of(List.of(SarReader.read(sar.lines().toList()).usage()), List.of()).resources().stream()
                .filter(row -> row.name().equals(resource))
                .findFirst()
                .orElseThrow()
                .utilization();
    }

    @Test
    void perfScriptGivesWeightsThreadsAndJavaNames() {
        Profile cpu = profile(PERF_SCRIPT);

        assertThat(Profiles.stacks(cpu))
                .containsOnly(
                        entry(List.of("Compile::Optimize()", "do_syscall_64"), 10_000_000L),
                        entry(List.of("com.shop.Job.run", "com.shop.Cart.total"), 30_000_000L));
        assertThat(cpu.contexts()).extracting(Context::thread).containsExactly("C2 CompilerThre", "java");
        assertThat(Profiles.codes(cpu)).contains("lines-skipped");
        assertThat(Profiles.stacks(read(PERF_SCRIPT).select(Query.ALL.withType("page-faults"))))
                .containsOnly(entry(List.of("memset"), 7L));
    }

    @Test
    void speedscopesTwoKindsOfProfileAddUp() {
        assertThat(Profiles.stacks(profile(SPEEDSCOPE)))
                .containsOnly(
                        entry(List.of("a"), 8_500_000L),
                        entry(List.of("a", "b"), 10_500_000L),
                        entry(List.of("b"), 20_000_000L));
        assertThatThrownBy(() -> read(SPEEDSCOPE.replace("[1]]", "[2]]")))
                .hasMessageContaining("a frame that is not there");
    }

    @ParameterizedTest
    @ValueSource(strings = {"job;7", "limit 5\nof 9", "a] b"})
    void aThreadsNameInCollapsedStacksMayHoldAnything(String name) {
        Profile profile = profile("[" + name + " tid=101];a/B.c 7\n[main tid=100];a/B.c 3\n");

        assertThat(profile.totalWeight()).isEqualTo(10);
        assertThat(profile.contexts()).extracting(Context::thread).containsExactly(name.replace('\n', ' '), "main");
    }

    @Test
    void oneOddByteSpoilsOnlyItself() {
        byte[] bytes = "main;a/Box.größe 7\nmain;x?y 2\nmain;script\0gen 3\n".getBytes(UTF_8);
        bytes[27] = (byte) 0xed;

        assertThat(Profiles.stacks(Profiles.read(bytes)))
                .containsOnly(
                        entry(List.of("main", "a.Box.größe"), 7L),
                        entry(List.of("main", "x\ufffdy"), 2L),
                        entry(List.of("main", "script\0gen"), 3L));
    }

    @Test
    void aFrameThatTheProfilerCouldNotNameIsAFailure() {
        assertThat(Trust.of(profile("main;a/B.run;jvmtiError 700\nmain;a/B.run;a/B.adds two items 300\n"))
                        .failed())
                .isEqualTo(0.7);
        assertThat(Profiles.stacks(profile("main;a/B.adds two items 300\n")))
                .containsKey(List.of("main", "a.B.adds two items"));
    }

    @ParameterizedTest
    @CsvSource({
        "a.Owner_$$_jvst1f2_3.get,a.Owner_$$_jvst9a_17.get",
        "a.Owner_Accessor_k3x9ab.set,a.Owner_Accessor_7pq2z.set",
        "Script12.run,Script907.run",
        "spel.Ex2.getValue,spel.Ex31.getValue",
        "user$eval140$fn__141.invoke,user$eval9$fn__10.invoke",
        "a.B$Access4JacksonDeserializer1a2b.set,a.B$Access4JacksonDeserializerff00.set"
    })
    void generatedNamesAreTheSameInEveryRun(String first, String second) {
        assertThat(FrameNames.normalize(first)).isEqualTo(FrameNames.normalize(second));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "10時0%d分00秒",
                "10时0%d分00秒",
                "10시 0%d분 00초",
                "下午10時0%d分00秒",
                "    10:0%d:00",
                "10:0%d:00\u00a0PM\u00a0",
                "> 10:0%d:00"
            })
    void sarIsReadInEveryLocaleAndAsPasted(String time) {
        assertThat(utilization(
                        time.formatted(0) + " CPU %user %iowait %idle\n\n" + time.formatted(1)
                                + " all 95.0% 0.0% 5.0%\n",
                        "cpu"))
                .isCloseTo(0.95, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"400000 0 1600000 20.00 1000000 5000000", "0.5G 8.0G 2048.0M 20.0% 0.0k 1.0G"})
    void sarsMemoryIsCheckedAndMayHaveUnits(String row) {
        assertThat(utilization(
                        "10:00:00 kbmemfree kbavail kbmemused %memused kbbuffers kbcached\n10:01:00 " + row + "\n",
                        "memory"))
                .isCloseTo(0.2, within(1e-9));
    }

    @Test
    void sarsRowsThatDoNotFitAreCountedOrAreTheRefusal() {
        String start = "10:00:00 CPU %user %idle\n10:01:00 all 95.00\n5.00\n";

        assertThat(SarReader.read((start + "10:02:00 all 95.00 5.00\n").lines().toList())
                        .notes())
                .anyMatch(note -> note.message().startsWith("Skipped 2 lines"));
        assertThatThrownBy(() -> SarReader.read(start.lines().toList())).hasMessageContaining("wrapped");
    }

    @Test
    void aHybridCpusCountersWeighTheirShareOfTheTime() {
        List<Note> notes = new ArrayList<>();
        CounterRun run = PerfStatReader.read(
                        List.of(
                                " Performance counter stats for 'x':",
                                "  3,000 cpu_atom/cycles/ (1.00%)",
                                "  4,000 cpu_core/cycles/ (99.00%)",
                                "  lost in the paste",
                                "    600 cpu_atom/instructions/ (1.00%)",
                                "  6,000 cpu_core/instructions/ (99.00%)"),
                        notes)
                .get(0);

        assertThat(run.ipc()).isCloseTo((6 + 5940) / (30 + 3960.0), within(1e-9));
        assertThat(run.countedShare()).isCloseTo(1, within(1e-9));
        assertThat(notes).singleElement().extracting(Note::message).asString().contains("line 4");
    }

    @Test
    void perfsCsvMayHaveASpreadsheetsThousands() {
        CounterRun run = PerfStatReader.read(List.of(
                        "\"2,000.00\",msec,task-clock,\"2,000,000,000\",100.00,0.500,CPUs utilized",
                        "\"4,000\",,context-switches,\"2,000,000,000\",100.00,2.000,K/sec"))
                .get(0);

        assertThat(run.cpusUtilized()).isEqualTo(0.5);
        assertThat(run.contextSwitchesPerSecond()).isEqualTo(1000);
    }
}
