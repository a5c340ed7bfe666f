package dev.dwell.e2e.kit;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Runs the packaged {@code dwell} command. Arguments may be strings, paths or numbers. */
public final class Cli {
    private Cli() {}

    public static Child start(Object... arguments) {
        List<String> command = new ArrayList<>(List.of(Product.launcher().toString()));
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        return Child.start(command);
    }

    public static Result run(Object... arguments) {
        try (Child child = start(arguments)) {
            return child.finish();
        }
    }

    /** Runs a command that must succeed, with {@code --json} added. */
    public static JsonNode json(Object... arguments) {
        return run(Stream.concat(Arrays.stream(arguments), Stream.of("--json")).toArray())
                .orFail()
                .json();
    }
}
