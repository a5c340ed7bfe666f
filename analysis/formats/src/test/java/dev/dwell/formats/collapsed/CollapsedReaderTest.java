package dev.dwell.formats.collapsed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.FlameView;
import dev.dwell.core.report.Top;
import dev.dwell.formats.Export;
import dev.dwell.formats.Profiles;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CollapsedReaderTest {
    private static final String CLEAN = "main;größe;read 12\nmain;parse 2.5\nidle 1\n";
    private static final Map<List<String>, Long> TENTHS =
            Map.of(List.of("main", "größe", "read"), 120L, List.of("main", "parse"), 25L, List.of("idle"), 10L);

    private static Profile read(String text) {
        return Profiles.read(text.getBytes(UTF_8));
    }

    static Stream<byte[]> asSaved() throws IOException {
        return Stream.of(
                CLEAN.getBytes(UTF_8),
                CLEAN.replace("\n", "\r\n").getBytes(UTF_8),
                CLEAN.replace("\n", "\r").getBytes(UTF_8),
                ("\ufeff" + CLEAN).getBytes(UTF_8),
                ("\ufeff" + CLEAN).getBytes(StandardCharsets.UTF_16LE),
                CLEAN.getBytes(StandardCharsets.UTF_16),
                CLEAN.replace('.', ',').getBytes(UTF_8),
                CLEAN.replace(' ', '\t').getBytes(UTF_8),
                ("Profile of run 3\n\n" + CLEAN).getBytes(UTF_8),
                ("# taken 2026\n" + CLEAN.strip()).getBytes(UTF_8),
                Profiles.gzip(CLEAN.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("asSaved")
    void readsAFileAsUsersSaveIt(byte[] saved) {
        assertThat(Profiles.stacks(Profiles.read(saved))).isEqualTo(TENTHS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            java;Lio/netty/Loop;::run_[j];read_[k] 1# java|io.netty.Loop.run|read
            a/B.m(Ljava/lang/String;I)La/C;;a/C.n()V 1# a.B.m(Ljava/lang/String;I)La/C;|a.C.n()V
            operator new(unsigned long);run (app.py:12) 1# operator new(unsigned long)|run (app.py:12)
            net/http.Get;github.com/x/y.T.Run 1# net/http.Get|github.com/x/y.T.Run
            [pool-1 tid=77];a/B$$Lambda$12/0x0000000800c0a000.run 1# [pool-1]|a.B$$Lambda.run
            """)
    void keepsFramesWhole(String line, String frames) {
        assertThat(Profiles.stacks(read(line))).containsOnlyKeys(List.of(frames.split("\\|")));
    }

    @Test
    void stacksThatAsyncProfilerCouldNotWalkCountAsTruncated() {
        Profile many = read("app.A.main;app.A.run 70\nbreak_interpreted;app.A.run 29\nbreak_deopt;app.A.run 1\n");
        Profile few = read("app.A.main;break_line 98\nbreak_stack_range;app.A.run 2\n");

        assertThat(Trust.of(many).truncated()).isEqualTo(0.3);
        assertThat(Trust.notesOn(many))
                .extracting(Note::code)
                .contains("stacks-broken")
                .doesNotContain("stacks-truncated");
        assertThat(Trust.of(few).truncated()).isEqualTo(0.02);
        assertThat(Trust.notesOn(few)).extracting(Note::code).doesNotContain("stacks-broken", "stacks-truncated");
    }

    @Test
    void takesTheSecondOfTwoCountsOnlyIfEveryLineHasTwo() {
        assertThat(Profiles.stacks(read("a;b 1 2\na;c 3 4\n")))
                .isEqualTo(Map.of(List.of("a", "b"), 2L, List.of("a", "c"), 4L));
        assertThat(Profiles.stacks(read("a;worker 1 2\na;c 4\n")))
                .isEqualTo(Map.of(List.of("a", "worker 1"), 2L, List.of("a", "c"), 4L));
    }

    @Test
    void aVeryDeepStackWorksEverywhere() {
        Profile deep = read("f;g;".repeat(15_000) + "leaf 7");

        assertThat(Profiles.top(deep).frames())
                .extracting(Top.Row::name, Top.Row::total)
                .containsExactly(tuple("leaf", 7L), tuple("f", 7L), tuple("g", 7L));
        assertThat(Flame.of(deep, Query.ALL.withLimit(0), new FlameView(true, false, List.of()))
                        .depth())
                .hasSize(30_002);
        for (Export format : List.of(Export.COLLAPSED, Export.PPROF, Export.OTLP)) {
            assertThat(Profiles.stacks(Profiles.read(Profiles.export(deep, format))))
                    .isEqualTo(Profiles.stacks(deep));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            Dear reader,|this is page 1|of a letter.# not a profile
            Full thread dump OpenJDK 17|# dwell threads
            {"a": 1}# JSON
            a;b 9223372036854775807|a;c 1# 2^63
            a;b 99999999999999999999# 2^63
            """)
    void refusesWithTheCause(String text, String cause) {
        assertThatThrownBy(() -> read(text.replace('|', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void refusesInputThatUnpacksPastTheLimit() throws IOException {
        byte[] packed = Profiles.gzip("a;b 1\n".repeat(100_000).getBytes(UTF_8));

        assertThatThrownBy(() -> Recordings.read(packed, ReadOptions.SUMS.withMaxBytes(1024)))
                .hasMessageContaining("limit of 1.00 KB");
    }
}
