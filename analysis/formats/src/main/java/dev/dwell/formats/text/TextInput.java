package dev.dwell.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.formats.Bytes;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The lines of a text in UTF-8, UTF-16 or Windows-1252, with or without a byte order mark. */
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
        reader = new InputStreamReader(bytes.stream(), charset(bytes.slice(0, 1 << 16)));
    }

    /** Whether the start of some input is free of the control characters that binary formats are full of. */
    public static boolean isText(byte[] head) {
        String text = new String(head, charset(head));
        for (int at = 0; at < text.length(); at++) {
            char letter = text.charAt(at);
            if (letter < ' ' && "\t\n\r\f\u001b\u001a".indexOf(letter) < 0) {
                return false;
            }
        }
        return true;
    }

    private static Charset charset(byte[] head) {
        int mark = head.length < 2 ? 0 : (head[0] & 0xff) << 8 | (head[1] & 0xff);
        int[] zeros = new int[2];
        for (int at = 0; at < head.length; at++) {
            zeros[at & 1] += head[at] == 0 ? 1 : 0;
        }
        // Without a mark, UTF-16 shows as a zero in every other byte.
        if (mark == 0xfffe || (zeros[1] > head.length / 3 && zeros[0] <= head.length / 50)) {
            return StandardCharsets.UTF_16LE;
        }
        if (mark == 0xfeff || (zeros[0] > head.length / 3 && zeros[1] <= head.length / 50)) {
            return StandardCharsets.UTF_16BE;
        }
        // Told that more input follows, the decoder does not mind a character that the head cuts in two.
        boolean malformed = UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(head), CharBuffer.allocate(head.length), false)
                .isError();
        return malformed ? Charset.forName("windows-1252") : UTF_8;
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
