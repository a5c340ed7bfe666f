package dev.dwell.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.linecorp.armeria.common.Cookie;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpRequest;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.server.DecoratingHttpServiceFunction;
import com.linecorp.armeria.server.ServiceRequestContext;
import dev.dwell.server.shared.SharedState;
import java.time.Duration;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who may ask. */
final class AccessCheck {
    private static final String COOKIE = "dwell-session";
    private static final Pattern LOOPBACK_HOST =
            Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)])(:\\d+)?");

    private final Tokens tokens;
    private final Sessions sessions;
    private final boolean loopback;

    AccessCheck(Tokens tokens, boolean loopback, SharedState state) {
        sessions = new Sessions(tokens, state);
        this.tokens = tokens;
        this.loopback = loopback;
    }

    /** Lets through only requests that have the right. */
    DecoratingHttpServiceFunction requiring(Tokens.Right right) {
        return (service, context, request) -> {
            Refusal refusal = refuse(request.headers(), right);
            return refusal == null ? service.serve(context, request) : refusal.toResponse(request);
        };
    }

    private @Nullable Refusal refuse(RequestHeaders headers, Tokens.Right right) {
        if (!tokens.required()) {
            // With no token, a web page that the user visits could reach this port: by a name of its own that
            // resolves to loopback, or by a form.
            if (loopback
                    && !LOOPBACK_HOST
                            .matcher(String.valueOf(headers.authority()))
                            .matches()) {
                return new Refusal(
                        HttpStatus.FORBIDDEN,
                        "without --token-file, the Host header must be localhost or a loopback address");
            }
            return right == Tokens.Right.ADMIN && !loopback
                    ? new Refusal(
                            HttpStatus.FORBIDDEN,
                            "with --no-auth, agents' settings cannot be changed; give the server a --token-file with an admin token")
                    : refuseOtherOrigin(headers);
        }
        String authorization = headers.get(HttpHeaderNames.AUTHORIZATION);
        Refusal refusal = refuseHolder(holder(headers), authorization == null ? "" : secretOf(authorization), right);
        return refusal == null && authorization == null && right != Tokens.Right.READ
                ? refuseOtherOrigin(headers)
                : refusal;
    }

    boolean allows(RequestHeaders headers, Tokens.Right right) {
        return refuse(headers, right) == null;
    }

    /** Who asks, for the log. */
    String nameOf(ServiceRequestContext context) {
        Tokens.Holder holder = holder(context.request().headers());
        return (holder == null ? "" : "the token " + holder.name() + " at ")
                + context.clientAddress().getHostAddress();
    }

    private Tokens.@Nullable Holder holder(RequestHeaders headers) {
        String authorization = headers.get(HttpHeaderNames.AUTHORIZATION);
        return authorization == null ? sessions.holder(cookieOf(headers)) : tokens.holder(secretOf(authorization));
    }

    private static String cookieOf(RequestHeaders headers) {
        return headers.cookies().stream()
                .filter(cookie -> cookie.name().equals(COOKIE))
                .map(Cookie::value)
                .findFirst()
                .orElse("");
    }

    private static @Nullable Refusal refuseHolder(Tokens.@Nullable Holder holder, String token, Tokens.Right right) {
        if (holder == null) {
            return new Refusal(
                    HttpStatus.UNAUTHORIZED,
                    token.isEmpty() ? "this server needs a token" : "the token is not known to this server");
        }
        if (holder.rights().contains(right)) {
            return null;
        }
        return new Refusal(
                HttpStatus.FORBIDDEN,
                right == Tokens.Right.ADMIN
                        ? "this needs a token with the role admin"
                        : "the token may not " + right.name().toLowerCase(Locale.ROOT));
    }

    /** Behind a proxy the server does not know its own origin. A page cannot forge either of the other two headers. */
    private static @Nullable Refusal refuseOtherOrigin(RequestHeaders headers) {
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        String host = origin == null ? "" : origin.replaceFirst("^https?://", "");
        return origin == null
                        || host.equalsIgnoreCase(headers.authority())
                        || host.equalsIgnoreCase(headers.get(HttpHeaderNames.X_FORWARDED_HOST))
                        || "same-origin".equals(headers.get("sec-fetch-site"))
                ? null
                : new Refusal(HttpStatus.FORBIDDEN, "requests from another origin's pages are refused");
    }

    /** A bearer token, or the password of basic authentication, which Pyroscope's agent may send. */
    private static String secretOf(String authorization) {
        String[] parts = authorization.strip().split("\\s+", 2);
        if (parts.length == 2 && parts[0].equalsIgnoreCase("Basic")) {
            try {
                String userAndPassword = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
                return userAndPassword.substring(userAndPassword.indexOf(':') + 1);
            } catch (IllegalArgumentException e) {
                return "";
            }
        }
        return parts.length == 2 && parts[0].equalsIgnoreCase("Bearer") ? parts[1] : "";
    }

    /** Trades the token in the body for a cookie. */
    HttpResponse signIn(ServiceRequestContext context, HttpRequest request) {
        return HttpResponse.of(request.aggregate().thenApply(whole -> {
            String token = whole.contentUtf8().strip();
            Refusal refusal = refuseHolder(tokens.holder(token), token, Tokens.Right.READ);
            return refusal != null
                    ? refusal.toResponse(request)
                    : withCookie(context, sessions.begin(token), Sessions.LIFE);
        }));
    }

    /** Blocks until the session has ended on the server. */
    HttpResponse signOut(ServiceRequestContext context) {
        sessions.end(cookieOf(context.request().headers()));
        return withCookie(context, "", Duration.ZERO);
    }

    private static HttpResponse withCookie(ServiceRequestContext context, String value, Duration life) {
        Cookie cookie = Cookie.secureBuilder(COOKIE, value)
                .secure(context.sessionProtocol().isTls()
                        || "https".equals(context.request().headers().get(HttpHeaderNames.X_FORWARDED_PROTO)))
                .sameSite("Strict")
                .path("/")
                .maxAge(life.toSeconds())
                .build();
        return HttpResponse.of(
                ResponseHeaders.builder(HttpStatus.OK)
                        .contentType(MediaType.JSON_UTF_8)
                        .cookie(cookie)
                        .build(),
                HttpData.ofUtf8("{}"));
    }
}
