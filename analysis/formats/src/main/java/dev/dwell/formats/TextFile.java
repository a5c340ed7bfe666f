package dev.dwell.formats;

import dev.dwell.core.BadInputException;
import dev.dwell.formats.text.TextInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads a whole text that is no profile, such as a thread dump. */
public final class TextFile {
    private static final int MAX_BYTES = 256 << 20;

    private TextFile() {}

    /** All lines of a text that may be gzipped. */
    public static List<String> lines(Bytes packed, String expected) throws IOException {
        try (Unpacked input = Unpacked.of(packed, MAX_BYTES)) {
            Bytes bytes = input.bytes();
            if (bytes.size() == 0 || !input.notes().isEmpty()) {
                throw new BadInputException(bytes.size() == 0 ? "it is empty" : "its gzip data ends early");
            }
            if (!TextInput.isText(bytes.slice(0, 8192))) {
                throw new BadInputException("it is " + binaryKind(bytes) + ", not " + expected);
            }
            TextInput text = new TextInput(Bytes.of(bytes.all(MAX_BYTES, expected)));
            List<String> lines = new ArrayList<>();
            for (String line = text.next(); line != null; line = text.next()) {
                lines.add(line);
            }
            return lines;
        }
    }

    private static String binaryKind(Bytes bytes) throws IOException {
        try {
            return "a profile in " + Format.of(bytes).name().toLowerCase(Locale.ROOT) + " format";
        } catch (BadInputException noProfile) {
            return "binary data, or UTF-16 without a byte order mark";
        }
    }
}
