package dev.dwell.cli.record;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        description = "Print the agent jar's absolute path.",
        footer = {
            "",
            "Example:",
            "  java -javaagent:$(dwell agent-path) -Ddwell.server=http://127.0.0.1:4141 -jar app.jar"
        })
public final class AgentPathCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        System.out.println(Distribution.agentJar());
        return 0;
    }
}
