package dev.dwell.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Inline;
import dev.dwell.core.report.Flame;
import dev.dwell.formats.json.Json;
import dev.dwell.formats.svg.FlameSvg;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** Writes a flame graph as one HTML page that works offline, or as SVG. */
public final class FlameFile {
    private record Titled(String title, @Inline Flame flame) {}

    private FlameFile() {}

    /** Refuses a name that says neither format. Stdout gets HTML. */
    public static void check(String name, List<String> inputs) throws IOException {
        if (!name.toLowerCase(Locale.ROOT).matches(".*\\.(html?|svg)|-")) {
            throw new BadInputException("cannot tell a format from '" + name + "': end the name in .html or .svg");
        }
        OutputFile.check(name, inputs);
    }

    public static void write(Flame flame, String title, String name) throws IOException {
        OutputFile.write(name, out -> {
            if (name.toLowerCase(Locale.ROOT).endsWith(".svg")) {
                FlameSvg.write(flame, title, out);
            } else {
                out.write(page(flame, title).getBytes(UTF_8));
            }
        });
    }

    private static String page(Flame flame, String title) throws IOException {
        String script = asset("standalone.js");
        // With every "<" escaped, no name can close the element or open a comment.
        String data = Json.text(new Titled(title, flame)).replace("<", "\\u003c");
        return """
                <!doctype html>
                <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'">
                <title>%s</title><style>%s</style></head>
                <body><div id="app"></div><script type="application/json" id="profile">%s</script><script>%s</script></body></html>
                """.formatted(
                        sha256(script),
                        title.replace("&", "&amp;").replace("<", "&lt;"),
                        asset("standalone.css"),
                        data,
                        script);
    }

    private static String asset(String name) throws IOException {
        try (InputStream in = requireNonNull(FlameFile.class.getResourceAsStream("/dev/dwell/web/" + name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(
                            java.security.MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (java.security.NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
