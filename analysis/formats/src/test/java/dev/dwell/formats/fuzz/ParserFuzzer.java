package dev.dwell.formats.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.BadInputException;
import dev.dwell.core.answer.Report;
import dev.dwell.core.diagnose.CounterReport;
import dev.dwell.core.diagnose.UseReport;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.FlameView;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Top;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.source.RecordingSource;
import dev.dwell.core.threads.ThreadReport;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.Export;
import dev.dwell.formats.OtherDialectsTest;
import dev.dwell.formats.Profiles;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import dev.dwell.formats.TextFile;
import dev.dwell.formats.Unpacked;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.formats.batch.DwellReaderTest;
import dev.dwell.formats.jfr.MadeChunk;
import dev.dwell.formats.jfr.OwnRecording;
import dev.dwell.formats.json.Json;
import dev.dwell.formats.perfstat.PerfStatReader;
import dev.dwell.formats.perfstat.PerfStatReaderTest;
import dev.dwell.formats.sar.SarReader;
import dev.dwell.formats.sar.SarReaderTest;
import dev.dwell.formats.threaddump.DumpDialectsTest;
import dev.dwell.formats.threaddump.ThreadDumpReader;
import dev.dwell.formats.threaddump.ThreadDumpReaderTest;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.rewrite.JfrRewriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** Any input must end in a result that every analysis accepts, or in a clear error. Jazzer and the mutation test both call this. */
public final class ParserFuzzer {
    private static final ReadOptions OPTIONS = ReadOptions.SAMPLES.withMaxBytes(16 << 20);

    private ParserFuzzer() {}

    /** Small inputs of every format, by name. */
    static Map<String, byte[]> seeds() throws IOException {
        Map<String, byte[]> seeds = new TreeMap<>();
        for (Export format : List.of(Export.COLLAPSED, Export.PPROF, Export.OTLP)) {
            seeds.put(
                    format.name(),
                    Unpacked.of(Bytes.of(Profiles.export(Profiles.random(3), format)), 1 << 20)
                            .bytes()
                            .slice(0, 1 << 20));
        }
        seeds.put(
                "JFR",
                new MadeChunk(1_000_000_000, 1000)
                        .cpu(1, 1, 1, 50, false)
                        .cpu(2, 2, 2, 9, true)
                        .lost(3, 2)
                        .allocation(4, 1, 99)
                        .bytes());
        seeds.put("GZIP", Profiles.gzip(seeds.get("JFR")));
        seeds.put("DWELL", DwellReaderTest.file(0, 1));
        seeds.put("BATCH", DwellReaderTest.encodedBatch());
        Map.of(
                        "PERF",
                        PerfStatReaderTest.PLAIN,
                        "PERF-CSV",
                        PerfStatReaderTest.CSV,
                        "SAR",
                        SarReaderTest.MIDNIGHT,
                        "DUMP",
                        ThreadDumpReaderTest.TEXT,
                        "DUMP-JSON",
                        ThreadDumpReaderTest.JSON)
                .forEach((name, text) -> seeds.put(name, text.getBytes(UTF_8)));
        Map.of(
                        "VISUALVM",
                        DumpDialectsTest.VISUALVM,
                        "JAVACORE",
                        DumpDialectsTest.JAVACORE,
                        "ACTUATOR",
                        DumpDialectsTest.ACTUATOR,
                        "PERF-SCRIPT",
                        OtherDialectsTest.PERF_SCRIPT,
                        "SPEEDSCOPE",
                        OtherDialectsTest.SPEEDSCOPE)
                .forEach((name, text) -> seeds.put(name, text.getBytes(UTF_8)));
        return seeds;
    }

    /** Writes the seeds into a folder. */
    public static void main(String[] args) throws Exception {
        for (Map.Entry<String, byte[]> seed : seeds().entrySet()) {
            Files.write(Path.of(args[0], seed.getKey()), seed.getValue());
        }
        Files.write(Path.of(args[0], "JDK"), OwnRecording.make());
    }

    /** The property {@code parser} names the only one to try, which then sees far more inputs a second. */
    public static void fuzzerTestOneInput(byte[] data) {
        String only = System.getProperty("parser", "");
        if (only.isEmpty()) {
            accepts(data);
        } else {
            tolerating(parsers(data).get(only));
        }
    }

    /** Whether any parser made a result of it. */
    static boolean accepts(byte[] data) {
        return parsers(data).values().stream().filter(ParserFuzzer::tolerating).count() > 0;
    }

    private static Map<String, Callable<?>> parsers(byte[] data) {
        Callable<List<String>> lines = () -> TextFile.lines(Bytes.of(data), "text");
        return Map.of(
                "profile", () -> analyse(Recordings.read(data, OPTIONS)),
                "batch", () -> analyse(BatchDecoder.decode(BatchDecoder.parse(data), OPTIONS)),
                "rewrite",
                        () -> JfrRewriter.keepOnly(
                                data, Set.of("jdk.CPUTimeSample", "jdk.ExecutionSample"), name -> false),
                "perf-stat", () -> Json.bytes(CounterReport.of(PerfStatReader.read(lines.call()))),
                "sar",
                        () -> Json.bytes(UseReport.of(
                                List.of(SarReader.read(lines.call()).usage()), List.of())),
                "threads", () -> Json.bytes(ThreadReport.of(ThreadDumpReader.read(lines.call()), name -> true)));
    }

    private static boolean tolerating(Callable<?> parser) {
        try {
            parser.call();
            return true;
        } catch (BadInputException | JfrException refused) {
            return false;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private static byte[] analyse(Recording recording) {
        for (Profile profile : recording.profiles()) {
            Json.bytes(Top.of(profile, Query.ALL, Grouping.PACKAGE, Top.Order.SELF));
            Json.bytes(Flame.of(profile, Query.ALL, FlameView.PLAIN));
        }
        recording.slowRequests().forEach(request -> Json.bytes(new Explanation(request, AppFrames.DEFAULT).detail()));
        Json.bytes(Report.FINDINGS.of(new RecordingSource(recording), Question.ALL));
        return Json.bytes(Report.SUMMARY.of(new RecordingSource(recording), Question.ALL));
    }
}
