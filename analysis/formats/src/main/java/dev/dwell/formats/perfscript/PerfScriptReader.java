package dev.dwell.formats.perfscript;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ForeignFrames;
import dev.dwell.formats.Interchange;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.text.SkippedLines;
import dev.dwell.formats.text.TextInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code perf script}'s default output, with call chains or without. Each event is a type; the clocks are {@code cpu}. */
public final class PerfScriptReader {
    private static final Pattern SAMPLE = Pattern.compile(
            " *(?<thread>.{0,64}?) +-?\\d+(?:/-?\\d+)? +(?:\\[-?\\d+] +)?(?<time>\\d{1,10}\\.\\d{6,9}): +(?:(?<period>\\d{1,18}) +)?(?<event>[^ ]+):(?: (?<rest>.*))?");
    private static final Pattern FRAME = Pattern.compile(
            "\\s*+\\p{XDigit}{1,16} (?<symbol>.+?)(?:\\+0x\\p{XDigit}+)? \\((?<file>[^()]*(?:\\(deleted\\))?)\\)\\s*");
    private static final Pattern JAVA_FILE = Pattern.compile("(?:perf-\\d+\\.map|jitted-[\\d-]+\\.so|tid \\d+)$");
    private static final int MAX_LINE = 20_000;
    private static final int MAX_EVENTS = 64;

    private record Sample(Signal signal, String thread, long weight) {}

    private final ReadOptions options;
    private final Stacks.Builder stacks = new Stacks.Builder();
    private final Map<Signal, ProfileBuilder> profiles = new LinkedHashMap<>();
    private final SkippedLines skipped = new SkippedLines();
    private final List<Frame> leafFirst = new ArrayList<>();
    private final DoubleSummaryStatistics seconds = new DoubleSummaryStatistics();
    private @Nullable Sample sample;

    private PerfScriptReader(ReadOptions options) {
        this.options = options;
    }

    public static Recording read(Bytes bytes, ReadOptions options) throws IOException {
        options.requireNoRange("the output of perf script");
        return new PerfScriptReader(options).read(new TextInput(bytes));
    }

    private Recording read(TextInput text) throws IOException {
        int number = 0;
        for (String line = text.next(); line != null; line = text.next()) {
            number++;
            if (!line.isBlank() && !line.startsWith("#") && (line.length() > MAX_LINE || !accept(line))) {
                skipped.add(number);
                // What follows a header that was not understood belongs to no sample that is known.
                if (!Character.isWhitespace(line.charAt(0))) {
                    finishSample();
                }
            }
        }
        finishSample();
        if (profiles.isEmpty()) {
            throw new BadInputException(
                    "it is the output of perf script with other fields than the default ones; run that without -F");
        }
        List<Profile> built =
                profiles.values().stream().map(ProfileBuilder::build).toList();
        return Recording.of(
                built,
                built.get(0).signal().type(),
                Map.of("format", "perf script"),
                Provenance.UNKNOWN
                        .withPeriod(0, 0, Math.round((seconds.getMax() - seconds.getMin()) * 1e9))
                        .withNotes(skipped.notes("a sample or a frame")));
    }

    private boolean accept(String line) {
        Matcher header = line.contains(": ") ? SAMPLE.matcher(line) : null;
        if (header != null && header.matches()) {
            finishSample();
            String event =
                    header.group("event").replaceFirst("^cpu(?:_core|_atom)?/([\\w.-]+)/.*|:[ukhGHpPSD]+$", "$1");
            boolean clock = event.matches("(cpu|task)-clock") && header.group("period") != null;
            sample = new Sample(
                    clock ? new Signal(Signal.CPU, Units.NANOSECONDS, event) : new Signal(event, Units.COUNT, event),
                    header.group("thread"),
                    header.group("period") == null ? 1 : Long.parseLong(header.group("period")));
            seconds.accept(Double.parseDouble(header.group("time")));
            addFrame(Objects.requireNonNullElse(header.group("rest"), ""));
            return true;
        }
        return sample != null && addFrame(line);
    }

    private boolean addFrame(String line) {
        Matcher frame = FRAME.matcher(line);
        if (!frame.matches()) {
            return false;
        }
        Interchange.checkFrames(leafFirst.size(), 0);
        String symbol = frame.group("symbol");
        String file = frame.group("file");
        if (symbol.equals("[unknown]")) {
            leafFirst.add(
                    file.startsWith("/") && file.contains(".so")
                            ? new Frame(FrameNames.nativeName(file), 0, Frame.Kind.NATIVE)
                            : Frame.UNKNOWN);
        } else if (JAVA_FILE.matcher(file).find()) {
            leafFirst.add(ForeignFrames.parse(ForeignFrames.withoutSignature(symbol), 0));
        } else {
            leafFirst.add(new Frame(
                    symbol,
                    0,
                    file.contains("[kernel") || file.contains("vmlinux") || file.contains(".ko")
                            ? Frame.Kind.KERNEL
                            : Frame.Kind.NATIVE));
        }
        return true;
    }

    private void finishSample() {
        if (sample != null) {
            Collections.reverse(leafFirst);
            profiles.computeIfAbsent(sample.signal, signal -> new ProfileBuilder(signal, stacks, options.timed()))
                    .add(leafFirst, Context.ofThread(sample.thread), sample.weight, 1);
        }
        if (profiles.size() > MAX_EVENTS) {
            throw new BadInputException("it has more than " + MAX_EVENTS + " kinds of event");
        }
        sample = null;
        leafFirst.clear();
    }
}
