package dev.dwell.formats.collapsed;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ForeignFrames;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.text.SkippedLines;
import dev.dwell.formats.text.TextInput;
import dev.dwell.formats.text.TextKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads collapsed stacks. They do not say what they measure, so their type is {@code samples}. */
public final class CollapsedReader {
    private static final String EXPECTED = "a profile";
    private static final Signal SIGNAL = new Signal("samples", Units.COUNT, "collapsed");
    private static final int MAX_DECIMALS = 6;
    private static final int MAX_NAME_LINES = 20;

    /** async-profiler's first frame when it keeps threads apart. */
    private static final Pattern THREAD = Pattern.compile("\\[(.*) tid=\\d+]");

    private final Stacks.Builder stacks = new Stacks.Builder();
    private final Map<String, Integer> frameIds = new HashMap<>();
    private final Set<String> roots = new HashSet<>();
    private final ProfileBuilder profile;
    private int valid;
    private final SkippedLines skipped = new SkippedLines();

    private CollapsedReader(ReadOptions options) {
        profile = new ProfileBuilder(SIGNAL, stacks, options.timed());
    }

    /** @param whole false if the input is known to be cut, so that its last line may have lost digits */
    public static Recording read(Bytes bytes, ReadOptions options, boolean whole) throws IOException {
        TextKind kind = TextKind.of(bytes.slice(0, 1 << 14));
        if (kind != TextKind.OTHER) {
            throw kind.isNot(EXPECTED);
        }
        options.requireNoRange("a file of collapsed stacks");
        return new CollapsedReader(options).read(bytes, hasTwoColumns(bytes), whole);
    }

    /** A differential file has two counts on every line. */
    private static boolean hasTwoColumns(Bytes bytes) throws IOException {
        TextInput text = new TextInput(bytes);
        int doubled = 0;
        boolean first = true;
        for (String line = text.next(); line != null; line = text.next()) {
            CollapsedLine parsed = CollapsedLine.parse(line);
            if (parsed != null && CollapsedLine.parse(parsed.stack()) != null) {
                doubled++;
            } else if (parsed != null && !(first && mayBeTitle(parsed))) {
                return false;
            }
            first &= line.isBlank();
        }
        return doubled > 1;
    }

    private Recording read(Bytes bytes, boolean twoColumns, boolean whole) throws IOException {
        TextInput text = new TextInput(bytes);
        CollapsedLine title = null;
        int number = 0;
        Deque<String> ahead = new ArrayDeque<>();
        for (String first = text.next(); first != null; first = ahead.isEmpty() ? text.next() : ahead.poll()) {
            number++;
            String line = first;
            if (first.startsWith("[") && first.indexOf(']') < 0) {
                int parts = linesOfThreadName(text, ahead);
                number += parts;
                line += Stream.generate(ahead::poll)
                        .limit(parts)
                        .map(part -> " " + part)
                        .collect(Collectors.joining());
            }
            CollapsedLine parsed = whole || text.lineEnded() || !ahead.isEmpty() ? CollapsedLine.parse(line) : null;
            CollapsedLine inner = parsed != null && twoColumns ? CollapsedLine.parse(parsed.stack()) : null;
            if (parsed != null && inner != null) {
                add(new CollapsedLine(inner.stack(), parsed.weight()), number);
            } else if (parsed != null && valid + skipped.count() == 0 && title == null && mayBeTitle(parsed)) {
                title = parsed;
            } else if (parsed != null) {
                add(parsed, number);
            } else if (!line.isBlank()) {
                skipped.add(number);
            }
        }
        if (title != null && roots.contains(title.stack())) {
            add(title, 1);
        } else if (title != null) {
            skipped.add(1);
        }
        // Any text has some lines that end in a number. Stacks mostly do, or have semicolons.
        if (valid == 0 || (skipped.count() > valid && roots.isEmpty())) {
            throw TextKind.OTHER.isNot(EXPECTED + ": collapsed stacks have lines such as 'main;parse;read 42'");
        }
        List<Note> notes = new ArrayList<>(skipped.notes("a stack and a count"));
        if (twoColumns) {
            notes.add(new Note(
                    "two-columns", "The lines have two counts, as in a differential file; the second is used."));
        }
        return Recording.of(
                List.of(profile.build()),
                SIGNAL.type(),
                Map.of("format", "collapsed stacks"),
                Provenance.UNKNOWN.withNotes(notes));
    }

    /** How many more lines belong to a thread's name that holds line breaks; 0 if none ends it. */
    private static int linesOfThreadName(TextInput text, Deque<String> ahead) throws IOException {
        for (String line; ahead.size() < MAX_NAME_LINES && (line = text.next()) != null; ) {
            ahead.add(line);
        }
        int parts = 0;
        for (String line : ahead) {
            parts++;
            if (line.startsWith("[")) {
                break;
            } else if (CollapsedLine.THREAD_END.matcher(line).find()) {
                return parts;
            }
        }
        return 0;
    }

    /** A first line such as "Profile of run 3" ends in a number too, but is words and no symbol. */
    private static boolean mayBeTitle(CollapsedLine line) {
        return line.stack().contains(" ")
                && line.stack().chars().noneMatch(letter -> ";([_<".indexOf(letter) >= 0)
                && !line.stack().contains("::");
    }

    private void add(CollapsedLine line, int number) {
        List<String> frames = line.frames();
        if (frames.size() > Stacks.MAX_DEPTH) {
            throw new BadInputException(
                    "line " + number + " has more than " + Units.count(Stacks.MAX_DEPTH) + " frames");
        }
        Context context = Context.NONE;
        if (frames.size() > 1) {
            roots.add(frames.get(0));
        }
        Matcher thread = THREAD.matcher(frames.isEmpty() ? "" : frames.get(0));
        if (thread.matches()) {
            context = Context.ofThread(thread.group(1));
            frames.set(0, "[" + thread.group(1) + "]");
        }
        int node = Stacks.ROOT;
        for (String frame : frames) {
            node = stacks.child(
                    node, frameIds.computeIfAbsent(frame, name -> stacks.frameId(ForeignFrames.parse(name, 0))));
        }
        BigDecimal weight = line.weight();
        int scale = profile.scaleTo(
                Math.min(MAX_DECIMALS, weight.stripTrailingZeros().scale()));
        try {
            long scaled =
                    weight.setScale(scale, RoundingMode.HALF_UP).unscaledValue().longValueExact();
            profile.add(
                    node,
                    profile.contextId(context),
                    scaled,
                    weight.setScale(0, RoundingMode.HALF_UP).longValueExact(),
                    0);
        } catch (ArithmeticException e) {
            throw new BadInputException("the count on line " + number + " is more than 2^63", e);
        }
        valid++;
    }
}
