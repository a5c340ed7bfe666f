package dev.dwell.server.http;

import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpHeaders;
import com.linecorp.armeria.server.HttpService;
import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.file.HttpFile;
import java.util.List;

/** Serves the web app from the class path. It holds no data, so it needs no token. */
final class WebApp {
    /** Each screen's address gives the same page, which then reads the address. */
    static final List<String> SCREENS = List.of(
            "/", "/profile", "/endpoints", "/slow", "/slow/{*id}", "/compare", "/resources", "/memory", "/agents");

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
        SCREENS.forEach(screen -> server.service(screen, file("/index.html")));
        ASSETS.forEach(asset -> server.service(asset, file(asset)));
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
