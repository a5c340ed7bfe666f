package dev.dwell.cli;

import dev.dwell.cli.output.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        description = "Print a completion script for bash or zsh.",
        footer = {"", "Example:", "  source <(dwell completion)"})
final class CompletionCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        new Terminal().lines(picocli.AutoComplete.bash("dwell", Commands.parser()));
        return 0;
    }
}
