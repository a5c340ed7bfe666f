package dev.dwell.formats.collapsed;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A line cut into its stack and the number at its end. */
record CollapsedLine(String stack, BigDecimal weight) {
    /** Ends async-profiler's frame for a thread, whose name may hold anything. */
    static final Pattern THREAD_END = Pattern.compile(" tid=\\d{1,10}](?=;|$)");

    /** Null for a line that does not end in a weight. */
    static @Nullable CollapsedLine parse(String line) {
        String text = line.strip();
        int start = text.length();
        int marks = 0;
        while (start > 0 && "0123456789.,".indexOf(text.charAt(start - 1)) >= 0) {
            marks += text.charAt(--start) < '0' ? 1 : 0;
        }
        int digits = text.length() - start - marks;
        if (start == 0
                || digits == 0
                || digits > 40
                || marks > 1
                || !isSpace(text.charAt(start - 1))
                || text.startsWith("#")) {
            return null;
        }
        return new CollapsedLine(
                text.substring(0, start - 1).strip(),
                new BigDecimal(text.substring(start).replace(',', '.')));
    }

    private static boolean isSpace(char letter) {
        return letter == ' ' || letter == '\t' || letter == '\u00a0';
    }

    /** The frames, root first. A semicolon that ends a class name in the JVM's notation stays in its frame. */
    List<String> frames() {
        List<String> frames = new ArrayList<>();
        int start = 0;
        Matcher thread = stack.startsWith("[") ? THREAD_END.matcher(stack) : null;
        for (int end = stack.indexOf(';', thread != null && thread.find() ? thread.end() : 0);
                end >= 0;
                end = stack.indexOf(';', end + 1)) {
            if (!stack.startsWith("::", end + 1) && !endsDescriptorClass(start, end)) {
                frames.add(stack.substring(start, end));
                start = end + 1;
            }
        }
        frames.add(stack.substring(start));
        frames.removeIf(String::isEmpty);
        return frames;
    }

    /** Whether the text up to {@code end} stops inside a method descriptor such as {@code (ILa/B;)La/C;}, at a class. */
    private boolean endsDescriptorClass(int start, int end) {
        int at = end - 1;
        boolean named = false;
        for (;
                at >= start
                        && (Character.isJavaIdentifierPart(stack.charAt(at)) || "/.[".indexOf(stack.charAt(at)) >= 0);
                at--) {
            named |= stack.charAt(at) == 'L';
        }
        if (!named || at < start || "LBCDFIJSZ[".indexOf(stack.charAt(at + 1)) < 0) {
            return false;
        }
        return switch (stack.charAt(at)) {
            case '(' -> true;
            case ';' -> !stack.startsWith("::", at + 1);
            case ')' -> end + 1 == stack.length() || stack.charAt(end + 1) == ';' || stack.startsWith("_[", end + 1);
            default -> false;
        };
    }
}
