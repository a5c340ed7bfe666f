package dev.dwell.server.http;

import dev.dwell.server.shared.Entry;
import dev.dwell.server.shared.SharedState;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a browser holds in place of a token: a random id and an end, signed with a key that comes from the token. Every
 * node with the same token file accepts it, until it ends or its id is listed as signed out.
 */
record Sessions(Tokens tokens, SharedState state) {
    static final Duration LIFE = Duration.ofDays(30);

    private static final String SIGNED_OUT = "signed-out ";
    private static final Pattern COOKIE = Pattern.compile("(([0-9a-f-]{36})\\.(\\d{1,18}))\\.([0-9a-f]{64})");

    String begin(String token) {
        String claim = UUID.randomUUID() + "." + (state.clock().millis() + LIFE.toMillis());
        return claim + "." + Tokens.sign(token, claim);
    }

    /** Null unless the cookie is of a session that goes on. */
    Tokens.@Nullable Holder holder(String cookie) {
        Matcher parts = COOKIE.matcher(cookie);
        return parts.matches()
                        && Long.parseLong(parts.group(3)) > state.clock().millis()
                        && state.get(SIGNED_OUT + parts.group(2)) == null
                ? tokens.signer(parts.group(1), parts.group(4))
                : null;
    }

    /** Blocks until that is durable. */
    void end(String cookie) {
        Matcher parts = COOKIE.matcher(cookie);
        if (holder(cookie) != null && parts.matches()) {
            state.put(
                    SIGNED_OUT + parts.group(2),
                    "",
                    Math.min(Long.parseLong(parts.group(3)), state.clock().millis() + Entry.LONGEST.toMillis()));
        }
    }
}
