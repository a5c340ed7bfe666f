package dev.dwell.formats.text;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.formats.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a text. */
public final class TextInput {
    /** The longest line, in characters: room for the deepest stack with long names. */
    public static final int MAX_LINE = 32 << 20;

    private final Reader reader;
    private final char[] buffer = new char[1 << 16];
    private int position;
    private int limit;
    private boolean afterReturn;
    private boolean ended = true;

    public TextInput(Bytes bytes) throws IOException {
        reader = reader(bytes.stream());
    }

    /** In the encoding that a byte order mark names, or else UTF-8. Bytes that do not fit are replaced. */
    public static Reader reader(InputStream bytes) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new InputStreamReader(in, Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8"));
    }

    public static String text(byte[] bytes) throws IOException {
        return IOUtils.toString(reader(new ByteArrayInputStream(bytes)));
    }

    /** The share of control characters, of which binary formats are full. A text may have a stray one. */
    public static double controlShare(byte[] head) throws IOException {
        String text = text(head);
        return (double) text.chars()
                        .filter(letter -> letter < ' ' && "\t\n\r\f\u001b\u001a".indexOf(letter) < 0)
                        .count()
                / Math.max(1, text.length());
    }

    public static boolean isText(byte[] head) throws IOException {
        return controlShare(head) < 0.05;
    }

    /** The next line without its ending; null after the last. */
    public @Nullable String next() throws IOException {
        StringBuilder line = new StringBuilder();
        while (position < limit || fill()) {
            if (afterReturn && buffer[position] == '\n') {
                position++;
            }
            afterReturn = false;
            int start = position;
            while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
                position++;
            }
            line.append(buffer, start, position - start);
            if (line.length() > MAX_LINE) {
                throw new BadInputException("it has a line of more than " + Units.count(MAX_LINE) + " characters");
            }
            if (position < limit) {
                afterReturn = buffer[position++] == '\r';
                return clean(line);
            }
        }
        ended = line.isEmpty();
        return ended ? null : clean(line);
    }

    /** Whether the line that {@link #next} gave last had its ending. */
    public boolean lineEnded() {
        return ended;
    }

    /** Joined files have a byte order mark at each joint, and DOS marks the end with Ctrl-Z. */
    private static String clean(StringBuilder line) {
        int start = !line.isEmpty() && line.charAt(0) == '\ufeff' ? 1 : 0;
        return line.substring(
                start,
                line.length() > start && line.charAt(line.length() - 1) == 0x1a ? line.length() - 1 : line.length());
    }

    private boolean fill() throws IOException {
        position = 0;
        limit = Math.max(0, reader.read(buffer));
        return limit > 0;
    }
}
