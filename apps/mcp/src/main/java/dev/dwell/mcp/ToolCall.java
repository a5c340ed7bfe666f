package dev.dwell.mcp;

import dev.dwell.core.BadInputException;
import dev.dwell.core.answer.Report;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a model asked.
 *
 * @param baseFiles the earlier side of a comparison
 * @param parameters by the names that the HTTP API gives them
 */
public record ToolCall(
        List<String> files,
        List<String> baseFiles,
        @Nullable String server,
        Map<String, List<String>> parameters) {
    /** Answers from the files or the server. */
    public interface Answerer {
        Object answer(Report<?> report, ToolCall call);
    }

    static ToolCall of(Map<String, Object> arguments) {
        Map<String, List<String>> parameters = new HashMap<>();
        arguments.forEach((name, value) -> parameters.put(
                name,
                value instanceof List<?> list
                        ? list.stream().map(String::valueOf).toList()
                        : List.of(String.valueOf(value))));
        List<String> files = Objects.requireNonNullElse(parameters.remove("files"), List.of());
        List<String> baseFiles = Objects.requireNonNullElse(parameters.remove("base"), List.of());
        List<String> server = parameters.remove("server");
        if (Stream.concat(files.stream(), baseFiles.stream())
                .anyMatch(name -> name.equals("-") || name.startsWith("/dev/"))) {
            throw new BadInputException("files are read by their paths; stdin carries the protocol");
        }
        return new ToolCall(files, baseFiles, server == null ? null : server.get(0), parameters);
    }

    /** With a value for a parameter that has none. */
    ToolCall or(String name, String value) {
        Map<String, List<String>> more = new HashMap<>(parameters);
        more.putIfAbsent(name, List.of(value));
        return new ToolCall(files, baseFiles, server, more);
    }

    /** Two files without a base are the earlier and the later side, as on the command line. */
    ToolCall asTwoSides() {
        return baseFiles.isEmpty() && files.size() == 2
                ? new ToolCall(files.subList(1, 2), files.subList(0, 1), server, parameters)
                : this;
    }
}
