package dev.dwell.formats;

import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.batch.DwellReader;
import dev.dwell.formats.collapsed.CollapsedReader;
import dev.dwell.formats.jfr.JfrHints;
import dev.dwell.formats.jfr.JfrReader;
import dev.dwell.formats.otlp.OtlpReader;
import dev.dwell.formats.pprof.PprofReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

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
}
