package dev.dwell.host;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Picks each mapping's header, {@code Rss:} and {@code Pss:} out of {@code smaps}. A thread adds some fifty lines to that
 * file, and reading them all as Strings would leave 8 MB of garbage for every thousand threads.
 */
final class SmapsLines {
    /** Far more than a line with the longest path. */
    private static final int BUFFER_BYTES = 64 << 10;

    private SmapsLines() {}

    static void read(Path smaps, Consumer<String> lines) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = new FileInputStream(smaps.toFile())) {
            int kept = 0;
            for (int read = in.read(buffer); read > 0; read = in.read(buffer, kept, buffer.length - kept)) {
                int filled = kept + read;
                int used = pick(buffer, filled, lines);
                kept = filled - used;
                System.arraycopy(buffer, used, buffer, 0, kept);
            }
        }
    }

    /** Returns where the last whole line ends. */
    private static int pick(byte[] buffer, int filled, Consumer<String> lines) {
        int start = 0;
        for (int end = 0; end < filled; end++) {
            if (buffer[end] == '\n') {
                if (end - start > 4 && isWanted(buffer, start)) {
                    lines.accept(new String(buffer, start, end - start, StandardCharsets.ISO_8859_1));
                }
                start = end + 1;
            }
        }
        return start;
    }

    /** A header starts with an address, and any other line with a capital. */
    private static boolean isWanted(byte[] line, int start) {
        byte first = line[start];
        return !Character.isUpperCase(first)
                || ((first == 'R' || first == 'P') && line[start + 1] == 's' && line[start + 3] == ':');
    }
}
