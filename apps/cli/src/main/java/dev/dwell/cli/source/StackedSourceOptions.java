package dev.dwell.cli.source;

import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The source of a command that can show stacked stacks. */
public final class StackedSourceOptions extends SourceOptions {
    @Option(
            names = "--stacked",
            description = "Put work that a request handed to another thread under the stack that handed it over.")
    private boolean stacked;

    @Override
    Map<String, List<String>> parameters() {
        Map<String, List<String>> parameters = super.parameters();
        if (stacked) {
            parameters.put("stacked", List.of("true"));
        }
        return parameters;
    }
}
