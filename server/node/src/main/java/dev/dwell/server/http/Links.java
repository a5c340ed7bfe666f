package dev.dwell.server.http;

import dev.dwell.core.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * The templates of the web app's links to other tools.
 *
 * @param traceUrl a trace in the tracing UI
 * @param sourceUrl a line on a Git host or in an IDE
 */
public record Links(@Nullable String traceUrl, @Nullable String sourceUrl) {
    public static final Links NONE = new Links(null, null);

    public Links {
        if (traceUrl != null && !traceUrl.matches("https?://.*\\{traceId}.*")) {
            throw new BadInputException("--trace-url must be an http or https address with {traceId} in it");
        }
        if (sourceUrl != null
                && !sourceUrl.matches(
                        "(?!(?i:javascript|data|vbscript):)[a-zA-Z][\\w+.-]*://.*\\{(path|file|class)}.*")) {
            throw new BadInputException(
                    "--source-url must be an address with {path}, {file} or {class} in it, such as https://git.example.com/shop/blob/{version}/src/main/java/{path}#L{line}");
        }
    }
}
