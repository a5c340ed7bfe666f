package dev.dwell.formats;

import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.recording.RecordingSum;
import dev.dwell.formats.batch.DwellReader;
import dev.dwell.formats.collapsed.CollapsedReader;
import dev.dwell.formats.jfr.JfrHints;
import dev.dwell.formats.jfr.JfrReader;
import dev.dwell.formats.otlp.OtlpReader;
import dev.dwell.formats.perfscript.PerfScriptReader;
import dev.dwell.formats.pprof.PprofReader;
import dev.dwell.formats.speedscope.SpeedscopeReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a recording in any format. Bad input ends in a {@link BadInputException}. */
public final class Recordings {
    private Recordings() {}

    public static Recording read(byte[] data, ReadOptions options) {
        try {
            return read(Bytes.of(data), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Recording read(Bytes bytes, ReadOptions options) throws IOException {
        try (Unpacked input = Unpacked.of(bytes, options.maxBytes())) {
            return read(input, options, JfrHints.FILE);
        }
    }

    public static Recording read(Unpacked input, ReadOptions options, JfrHints hints) throws IOException {
        Bytes bytes = input.bytes();
        Recording recording = switch (Format.of(bytes)) {
            case JFR -> JfrReader.read(bytes, options, hints);
            case DWELL -> DwellReader.read(bytes, options);
            case PPROF -> PprofReader.read(bytes, options);
            case OTLP -> OtlpReader.read(bytes, options);
            case PERF_SCRIPT -> PerfScriptReader.read(bytes, options);
            case SPEEDSCOPE -> SpeedscopeReader.read(bytes, options);
            case COLLAPSED -> CollapsedReader.read(bytes, options, input.notes().isEmpty());
        };
        return recording.withPeriod(recording.period().withNotes(input.notes()));
    }

    /** Reads only what one query needs: the samples of its type, or of the default type if it names none. */
    public static Recording readFor(Bytes bytes, Query query, ReadOptions options) throws IOException {
        try (Unpacked input = Unpacked.of(bytes, options.maxBytes())) {
            ReadOptions ranged = (query.stacked() ? options.withHandOvers() : options).selecting(query);
            String event = query.event();
            if (event != null) {
                return read(input, ranged.withWanted(signal -> signal.events().contains(event)), JfrHints.FILE);
            }
            String type = query.type() == null ? Signal.CPU : query.type();
            Recording recording =
                    read(input, ranged.withWanted(signal -> signal.type().equals(type)), JfrHints.FILE);
            List<String> types = recording.types();
            if (query.type() != null
                    || types.isEmpty()
                    || types.contains(type)
                    || recording.profiles().stream().anyMatch(profile -> profile.size() > 0)) {
                return recording;
            }
            return read(input, ranged.withWanted(signal -> signal.type().equals(types.get(0))), JfrHints.FILE);
        }
    }

    /** All files of a folder that agents wrote, as one recording; null if there is none. */
    public static @Nullable Recording readFolder(Path folder, ReadOptions options) throws IOException {
        File[] files = folder.toFile().listFiles(file -> file.getName().endsWith(".dwell") && file.length() > 0);
        if (files == null || files.length == 0) {
            return null;
        }
        Arrays.sort(files);
        RecordingSum sum = new RecordingSum(false);
        for (File file : files) {
            sum.add(read(Files.readAllBytes(file.toPath()), options));
        }
        return sum.build();
    }
}
