package dev.dwell.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.formats.Bytes;
import dev.dwell.formats.Profiles;
import dev.dwell.formats.TestData;
import dev.dwell.formats.TextFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One text in the ways that users really save it. */
public final class AsSaved {
    private AsSaved() {}

    public static List<String> lines(byte[] saved) {
        try {
            return TextFile.lines(Bytes.of(saved), "text");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<String> corpus(String file) {
        try {
            return lines(Files.readAllBytes(TestData.path("corpus/" + file)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Stream<List<String>> variants(String text) throws IOException {
        int[] second = {0};
        return Stream.of(
                        text.getBytes(UTF_8),
                        text.replace("\n", "\r\n").getBytes(UTF_8),
                        ("\ufeff" + text).getBytes(StandardCharsets.UTF_16LE),
                        ("Taken on host 3\nuser@host:~$ sudo run it\n" + text + "user@host:~$ ").getBytes(UTF_8),
                        text.lines()
                                .map(line -> "2026-01-31T12:00:" + second[0]++ + "Z stdout F " + line)
                                .collect(Collectors.joining("\n"))
                                .getBytes(UTF_8),
                        text.lines()
                                .map(line -> "app_1  | " + line)
                                .collect(Collectors.joining("\n"))
                                .getBytes(UTF_8),
                        Profiles.gzip(text.getBytes(UTF_8)))
                .map(AsSaved::lines);
    }
}
