package dev.dwell.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.BadInputException;
import dev.dwell.formats.text.TextInput;
import dev.dwell.server.store.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The tokens of {@code --token-file}, and what each may do. Only their digests are kept and compared. */
public final class Tokens {
    public enum Right {
        INGEST,
        READ,
        /** To change agents' settings. */
        ADMIN
    }

    /** @param name the start of its token's digest, for the log */
    record Holder(String name, Set<Right> rights) {}

    /** No token is asked for. */
    public static final Tokens NONE = new Tokens();

    private final Map<String, Set<Right>> byDigest = new HashMap<>();

    private Tokens() {}

    /** One token a line, optionally followed by {@code ingest}, {@code read} or {@code admin}. A line that starts with # is a comment. */
    public static Tokens read(Path file) {
        List<String> lines;
        try {
            lines = TextInput.text(Files.readAllBytes(file))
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
            if (!line.matches("\\p{Graph}+(\\s+(ingest|read|admin))?")) {
                throw new BadInputException("line " + (index + 1) + " of " + file
                        + " must be a token, optionally followed by ingest, read or admin");
            }
            String[] words = line.split("\\s+");
            Set<Right> rights = words.length == 1
                    ? EnumSet.of(Right.INGEST, Right.READ)
                    : EnumSet.of(Right.valueOf(words[1].toUpperCase(Locale.ROOT)));
            if (rights.contains(Right.ADMIN)) {
                rights.add(Right.READ);
            }
            tokens.byDigest
                    .computeIfAbsent(digest(words[0]), first -> EnumSet.noneOf(Right.class))
                    .addAll(rights);
        }
        if (!tokens.required()) {
            throw new BadInputException("the token file " + file + " holds no token");
        }
        return tokens;
    }

    public boolean required() {
        return !byDigest.isEmpty();
    }

    /** Null for a token that is not in the file. */
    @Nullable
    Holder holder(String token) {
        return holderOf(digest(token));
    }

    /** The holder of the token with which a text was signed; null if it is not in the file. */
    @Nullable
    Holder signer(String text, String signature) {
        return byDigest.keySet().stream()
                .filter(digest -> MessageDigest.isEqual(mac(digest, text).getBytes(UTF_8), signature.getBytes(UTF_8)))
                .findFirst()
                .map(this::holderOf)
                .orElse(null);
    }

    static String sign(String token, String text) {
        return mac(digest(token), text);
    }

    private @Nullable Holder holderOf(String digest) {
        Set<Right> rights = byDigest.get(digest);
        return rights == null ? null : new Holder(digest.substring(0, 8), rights);
    }

    private static String mac(String key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String digest(String secret) {
        return HexFormat.of().formatHex(Hashes.sha256().digest(secret.getBytes(UTF_8)));
    }
}
