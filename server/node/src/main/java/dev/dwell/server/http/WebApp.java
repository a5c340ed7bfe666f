package dev.dwell.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpHeaders;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.server.HttpService;
import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.file.HttpFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Serves the web app from the class path. It holds no data, so it needs no token. */
final class WebApp {
    /** Each screen's address gives the same page, which then reads the address. */
    static final List<String> SCREENS = List.of(
            "/",
            "/profile",
            "/endpoints",
            "/endpoint",
            "/threads",
            "/slow",
            "/slow/{*id}",
            "/compare",
            "/resources",
            "/memory",
            "/agents");

    static final List<String> ASSETS = List.of("/app.js", "/app.css", "/icon.svg");

    /** For every response: nothing but the app's own files may run or load, and no other page may frame it. */
    static final HttpHeaders HEADERS = HttpHeaders.of(
            HttpHeaderNames.CONTENT_SECURITY_POLICY,
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            HttpHeaderNames.X_CONTENT_TYPE_OPTIONS,
            "nosniff",
            HttpHeaderNames.REFERRER_POLICY,
            "same-origin",
            HttpHeaderNames.CACHE_CONTROL,
            "no-cache");

    private WebApp() {}

    static void addTo(ServerBuilder server) {
        SCREENS.forEach(screen -> server.service(screen, page(screen)));
        ASSETS.forEach(asset -> server.service(asset, file(asset)));
    }

    /** Its files' addresses are relative, so that a proxy can put the app under any path. */
    private static HttpService page(String screen) {
        try (InputStream in = requireNonNull(WebApp.class.getResourceAsStream("/dev/dwell/web/index.html"))) {
            String page = new String(in.readAllBytes(), UTF_8)
                    .replace("\"./", screen.lastIndexOf('/') > 0 ? "\"../" : "\"./");
            return HttpFile.builder(HttpData.ofUtf8(page))
                    .contentType(MediaType.HTML_UTF_8)
                    .entityTag(false)
                    .lastModified(false)
                    .build()
                    .asService();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static HttpService file(String name) {
        // Every build gives its jar the same date, which would keep a browser on the old app after an upgrade.
        return HttpFile.builder(WebApp.class.getClassLoader(), "dev/dwell/web" + name)
                .entityTag(false)
                .lastModified(false)
                .build()
                .asService();
    }
}
