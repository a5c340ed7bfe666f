package dev.dwell.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.BadInputException;
import dev.dwell.server.store.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The tokens of {@code --token-file}, and what each may do. Only their digests are kept and compared. */
public final class Tokens {
    public enum Right {
        INGEST,
        READ
    }

    /** No token is asked for. */
    public static final Tokens NONE = new Tokens();

    private final Map<String, Set<Right>> byDigest = new HashMap<>();

    private Tokens() {}

    /** One token a line, optionally followed by {@code ingest} or {@code read}. A line that starts with # is a comment. */
    public static Tokens read(Path file) {
        List<String> lines;
        try {
            lines = Files.readString(file)
                    .replace("\uFEFF", "")
                    .lines()
                    .map(String::strip)
                    .toList();
        } catch (IOException e) {
            throw new BadInputException("cannot read the token file " + file, e);
        }
        Tokens tokens = new Tokens();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            if (!line.matches("\\p{Graph}+(\\s+(ingest|read))?")) {
                throw new BadInputException("line " + (index + 1) + " of " + file
                        + " must be a token, optionally followed by ingest or read");
            }
            String[] words = line.split("\\s+");
            Set<Right> rights = words.length == 1
                    ? EnumSet.allOf(Right.class)
                    : EnumSet.of(Right.valueOf(words[1].toUpperCase(Locale.ROOT)));
            for (String secret : List.of(words[0], session(words[0]))) {
                tokens.byDigest
                        .computeIfAbsent(digest(secret), first -> EnumSet.noneOf(Right.class))
                        .addAll(rights);
            }
        }
        if (!tokens.required()) {
            throw new BadInputException("the token file " + file + " holds no token");
        }
        return tokens;
    }

    public boolean required() {
        return !byDigest.isEmpty();
    }

    /** @param secret a token, or its {@link #session} */
    Set<Right> rights(String secret) {
        return byDigest.getOrDefault(digest(secret), Set.of());
    }

    /** What a browser holds in place of the token. Every node with the same token file accepts it. */
    static String session(String token) {
        return digest("session " + token);
    }

    private static String digest(String secret) {
        return HexFormat.of().formatHex(Hashes.sha256().digest(secret.getBytes(UTF_8)));
    }
}
