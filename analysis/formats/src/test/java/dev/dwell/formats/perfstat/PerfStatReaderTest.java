package dev.dwell.formats.perfstat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.core.Note;
import dev.dwell.core.counters.CounterRun;
import dev.dwell.core.diagnose.CounterReport;
import dev.dwell.core.diagnose.Finding;
import dev.dwell.formats.text.AsSaved;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

public class PerfStatReaderTest {
    public static final String PLAIN = """
             Performance counter stats for process id '42':

                  8,798,820.34 msec task-clock                #   12.570 CPUs utilized
            20,804,314,839,811      cycles                    #    2.364 GHz                      (62.50%)
            13,372,592,699,670      instructions              #    0.64  insn per cycle
             2,535,826,054,792      branches                  #  288.201 M/sec
               148,654,216,727      branch-misses             #    5.86% of all branches
               <not supported>      cache-misses

                 700.010000000 seconds time elapsed
            """;
    public static final String CSV = """
            8798820.34,msec,task-clock,8798820340000,100.00,12.570,CPUs utilized
            20000000000000,,cpu_core/cycles:u/,1,62.50,,
            804314839811,,cpu_atom/cycles/u,1,100.00,,
            13372592699670,,instructions:u,1,100.00,0.64,insn per cycle
            2535826054792,,branches,0.10%,1,100.00,,
            148654216727,,branch-misses,1,100.00,,
            <not supported>,,cache-misses,0,100.00,,
            """;

    private static String german(String text) {
        return text.replace(',', '@').replace('.', ',').replace('@', '.');
    }

    static Stream<List<String>> forms() throws IOException {
        String json = CSV.lines()
                .map(line -> line.split(","))
                .map(cells ->
                        "{\"counter-value\" : \"%s\", \"unit\" : \"%s\", \"event\" : \"%s\", \"pcnt-running\" : 62.50, \"metric-value\" : 12.570, \"metric-unit\" : \"%s\"}\n"
                                .formatted(cells[0], cells[1], cells[2], cells[1].isEmpty() ? "" : "CPUs utilized"))
                .collect(Collectors.joining());
        List<List<String>> all = new ArrayList<>();
        for (String text : List.of(
                PLAIN,
                german(PLAIN),
                german(PLAIN).replace('.', ' '),
                german(PLAIN).replace('.', '\u202f'),
                CSV,
                CSV.replace(',', ';').replace('.', ','),
                CSV.replace(",", ", ").replace("\n", ",\n"),
                CSV.replaceAll("[^,\n]+", "\"$0\""),
                json,
                json.replace('.', ','))) {
            all.addAll(AsSaved.variants(text).toList());
        }
        return all.stream();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("forms")
    void everyFormGivesTheWorkedCase(List<String> lines) {
        List<CounterRun> runs = PerfStatReader.read(lines);
        CounterRun run = runs.get(0).limitedTo(15.0);

        assertThat(runs).hasSize(1);
        assertThat(run.cpusUtilized()).isCloseTo(12.57, within(0.005));
        assertThat(run.utilization()).isCloseTo(0.84, within(0.005));
        assertThat(run.ipc()).isCloseTo(0.64, within(0.005));
        assertThat(run.branchMissRate()).isCloseTo(0.0586, within(0.00005));
        assertThat(run.counters()).containsEntry("cycles", 20_804_314_839_811.0).containsEntry("cache-misses", null);
        CounterReport report = CounterReport.of(List.of(run));
        assertThat(report.findings())
                .extracting(Finding::code)
                .containsExactly("cpu-saturated", "memory-stalled", "branch-misses");
        assertThat(report.findings().get(1).advice()).contains("cache-misses");
        assertThat(report.notes()).extracting(Note::code).containsExactly("multiplexed");
    }

    @Test
    void aCounterThatCannotBeReadIsRefusedAndNotTakenForUncounted() {
        assertThatThrownBy(() -> PerfStatReader.read(
                        CSV.replace("148654216727,", "1.49E+11,").lines().toList()))
                .hasMessage("a counter is not as perf writes it: 1.49E+11,,branch-misses,1,100.00,,");
    }

    @Test
    void intervalsAddUpAndAppendedRunsStayApart() {
        String intervals = """
                #           time             counts unit events
                     1.000000000             500.00 msec task-clock
                     1.000000000              1,000      cycles
                     2.000000000           1,500.00 msec task-clock
                     2.000000000              3,000      cycles
                """;

        assertThat(PerfStatReader.read((intervals + intervals).lines().toList()))
                .extracting(CounterRun::cpusUtilized, run -> run.counters().get("cycles"))
                .containsExactly(tuple(1.0, 4000.0), tuple(1.0, 4000.0));
        assertThat(PerfStatReader.read((CSV + CSV).lines().toList())).hasSize(2);
    }

    @Test
    void anotherKindOfFileIsRefusedByName() {
        assertThatThrownBy(() -> PerfStatReader.read(List.of("Full thread dump OpenJDK:", "3 apples")))
                .hasMessage("it is a thread dump, not the output of perf stat; try 'dwell threads'");
    }

    @ParameterizedTest
    @CsvSource({
        "made-perf61-C-csv.csv,47.09,0.539,4734", "made-perf61-C-json.json,50.138358,0.581,4724",
                "made-perf61-C-plain.txt,44.86,0.5,4733",
        "made-perf61-de_DE-csv.csv,41.66,,4728", "made-perf61-de_DE-json.json,38.671181,0.743,4751",
                "made-perf61-de_DE-plain.txt,43.29,0.496,4749",
        "rxmicro-repeat-comma-excerpt.txt,,1.257,", "two_sum-topdown.txt,60243.87,1.0,75"
    })
    void realFilesGiveTheValuesThatTheyShow(String file, Double taskClock, Double cpus, Double faults) {
        CounterRun run = PerfStatReader.read(AsSaved.corpus("perfstat/" + file)).get(0);

        assertThat(run.counters().get("task-clock")).isEqualTo(taskClock);
        assertThat(run.counters().get("page-faults")).isEqualTo(faults);
        assertThat(run.cpusUtilized() == null ? null : Math.round(run.cpusUtilized() * 1000) / 1000.0)
                .isEqualTo(cpus);
    }

    @Test
    void realPerCpuIntervalsAreOneRunOfAWholeMachine() {
        List<String> lines = AsSaved.corpus("perfstat/hperf-interval-percpu.tsv");

        List<CounterRun> runs = PerfStatReader.read(lines);

        assertThat(runs).hasSize(1).allMatch(CounterRun::systemWide);
        assertThat(runs.get(0).counters().get("cycles"))
                .isEqualTo(lines.stream()
                        .filter(line -> line.contains("\tcycles:D"))
                        .mapToDouble(line -> Double.parseDouble(line.split("\t")[2]))
                        .sum());
    }
}
