package dev.dwell.formats.collapsed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
import dev.dwell.formats.text.TextInput;
import dev.dwell.formats.text.TextKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads collapsed stacks. They do not say what they measure, so their type is {@code samples}. */
public final class CollapsedReader {
    private static final String EXPECTED = "a profile";
    private static final Signal SIGNAL = new Signal("samples", Units.COUNT, "collapsed");
    private static final int MAX_DECIMALS = 6;

    /** async-profiler's first frame when it keeps threads apart. */
    private static final Pattern THREAD = Pattern.compile("\\[(.*) tid=\\d+]");

    private final Stacks.Builder stacks = new Stacks.Builder();
    private final Map<String, Integer> frameIds = new HashMap<>();
    private final Set<String> roots = new HashSet<>();
    private final ProfileBuilder profile;
    private int valid;
    private int skipped;
    private int firstSkipped;

    private CollapsedReader(ReadOptions options) {
        profile = new ProfileBuilder(SIGNAL, stacks, options.timed());
    }

    /** @param whole false if the input is known to be cut, so that its last line may have lost digits */
    public static Recording read(Bytes bytes, ReadOptions options, boolean whole) throws IOException {
        List<String> head = new String(bytes.slice(0, 1 << 14), ISO_8859_1)
                .replace("\0", "")
                .lines()
                .toList();
        TextKind kind = TextKind.of(head);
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
        for (String line = text.next(); line != null; line = text.next()) {
            number++;
            CollapsedLine parsed = whole || text.lineEnded() ? CollapsedLine.parse(line) : null;
            CollapsedLine inner = parsed != null && twoColumns ? CollapsedLine.parse(parsed.stack()) : null;
            if (parsed != null && inner != null) {
                add(new CollapsedLine(inner.stack(), parsed.weight()), number);
            } else if (parsed != null && valid + skipped == 0 && title == null && mayBeTitle(parsed)) {
                title = parsed;
            } else if (parsed != null) {
                add(parsed, number);
            } else if (!line.isBlank()) {
                firstSkipped = skipped++ == 0 ? number : firstSkipped;
            }
        }
        if (title != null && roots.contains(title.stack())) {
            add(title, 1);
        } else if (title != null) {
            skipped++;
            firstSkipped = 1;
        }
        // Any text has some lines that end in a number. Stacks mostly do, or have semicolons.
        if (valid == 0 || (skipped > valid && roots.isEmpty())) {
            throw TextKind.OTHER.isNot(EXPECTED + ": collapsed stacks have lines such as 'main;parse;read 42'");
        }
        List<Note> notes = new ArrayList<>();
        if (skipped > 0) {
            notes.add(new Note(
                    "lines-skipped",
                    "Skipped " + skipped + (skipped == 1 ? " line that is" : " lines that are")
                            + " not a stack and a count; the first is line " + firstSkipped + "."));
        }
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
