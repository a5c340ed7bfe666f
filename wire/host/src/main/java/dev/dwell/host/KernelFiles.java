package dev.dwell.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The kernel's small text files under one root. Failures have a message that is fit to show as a reason. */
final class KernelFiles {
    private final String root;
    private final Map<String, String> keyed = new HashMap<>();
    private byte[] buffer = new byte[4096];

    KernelFiles(Path root) {
        this.root = root.toString().equals("/") ? "" : root.toString();
    }

    boolean exists(String path) {
        return new File(root + path).exists();
    }

    String text(String path) throws IOException {
        try (InputStream in = new FileInputStream(root + path)) {
            int length = 0;
            for (int read = in.read(buffer); read > 0; read = in.read(buffer, length, buffer.length - length)) {
                length += read;
                buffer = length == buffer.length ? Arrays.copyOf(buffer, 2 * length) : buffer;
            }
            return new String(buffer, 0, length, UTF_8).strip();
        } catch (FileNotFoundException e) {
            throw unreadable(path, e);
        }
    }

    double number(String path) throws IOException {
        return Double.parseDouble(text(path));
    }

    /** Each line's words. */
    List<String[]> table(String path) throws IOException {
        List<String[]> rows = new ArrayList<>();
        for (String line : text(path).split("\n")) {
            rows.add(words(line));
        }
        return rows;
    }

    static String[] words(String line) {
        StringTokenizer tokens = new StringTokenizer(line);
        String[] words = new String[tokens.countTokens()];
        for (int i = 0; i < words.length; i++) {
            words[i] = tokens.nextToken();
        }
        return words;
    }

    /** The word after a key that starts a line, as in {@code /proc/meminfo}. The file is read once until {@link #forget}. */
    String word(String path, String key) throws IOException {
        String text = keyed.get(path);
        if (text == null) {
            text = "\n" + text(path) + "\n";
            keyed.put(path, text);
        }
        for (int at = text.indexOf("\n" + key); at >= 0; at = text.indexOf("\n" + key, at + 1)) {
            int after = at + 1 + key.length();
            if (Character.isWhitespace(text.charAt(after))) {
                return words(text.substring(after, text.indexOf('\n', after)))[0];
            }
        }
        throw new IOException(path + " has no " + key.replace(":", ""));
    }

    void forget() {
        keyed.clear();
    }

    double value(String path, String key) throws IOException {
        return Double.parseDouble(word(path, key));
    }

    String[] list(String path) throws IOException {
        String[] names = new File(root + path).list();
        if (names == null) {
            throw unreadable(path, null);
        }
        return names;
    }

    /** From Linux 6.2 the folder's size is their number. Listing them takes a microsecond and 50 bytes each. */
    long countDescriptors(String process) throws IOException {
        long size = root.isEmpty() ? new File(process + "/fd").length() : 0;
        return size > 0 ? size : list(process + "/fd").length;
    }

    Path path(String path) {
        return Path.of(root + path);
    }

    private IOException unreadable(String path, @Nullable IOException cause) {
        return new IOException(exists(path) ? "no permission to read " + path : "there is no " + path, cause);
    }
}
