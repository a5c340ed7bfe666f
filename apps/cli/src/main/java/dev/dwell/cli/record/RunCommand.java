package dev.dwell.cli.record;

import dev.dwell.cli.output.Terminal;
import dev.dwell.core.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Run a program and record it from its start. Its streams and exit status pass through.",
        footer = {
            "",
            "Examples:",
            "  dwell run -o start.html -- java -jar app.jar",
            "  dwell run -o build.dwell -- mvn verify"
        })
public final class RunCommand implements Callable<Integer> {
    private static final long OWN_SIGNAL_MILLIS = 500;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            required = true,
            description = "Ends in .dwell, which holds everything, or .jfr or .html.")
    private String file;

    @Mixin
    private SamplingOptions sampling;

    @Mixin
    private RequestOptions requests;

    @Parameters(
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "After --: a java command line, or a script that starts JVMs.")
    private List<String> command;

    @Override
    public Integer call() throws IOException, InterruptedException {
        RecordingOutput output = new RecordingOutput(file);
        Map<String, String> settings = new TreeMap<>(requests.addTo(sampling.settings()));
        return Interruption.guard(interrupted -> {
            try (TemporaryFolder folder = TemporaryFolder.create()) {
                settings.putAll(Map.of(
                        "file",
                        folder.path().toString(),
                        "file.size",
                        "16GB",
                        "start.wait",
                        "true",
                        "exit.wait",
                        "30s"));
                Process program = start(settings);
                CompletableFuture.anyOf(program.onExit(), interrupted).join();
                // Ctrl-C reaches the program by itself; a signal sent to this process alone is passed on.
                if (!program.waitFor(OWN_SIGNAL_MILLIS, TimeUnit.MILLISECONDS)) {
                    program.destroy();
                }
                return finish(program.waitFor(), folder.path(), output);
            }
        });
    }

    private Process start(Map<String, String> settings) throws IOException {
        String agent = "-javaagent:" + Distribution.agentJar() + "="
                + settings.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command)).inheritIO();
        if (command.get(0).matches("(.*[/\\\\])?java(\\.exe)?")) {
            builder.command().add(1, agent);
        } else {
            builder.environment().merge("JAVA_TOOL_OPTIONS", '"' + agent + '"', (old, added) -> added + " " + old);
        }
        try {
            return builder.start();
        } catch (IOException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
    }

    /** The program's failure matters more than the recording's, so its status wins. */
    private int finish(int status, Path folder, RecordingOutput output) throws IOException {
        Terminal terminal = new Terminal();
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> recorded =
                    files.filter(each -> each.toFile().length() > 0).sorted().toList();
            if (recorded.isEmpty()) {
                throw new BadInputException(
                        "nothing was recorded: the command started no JVM, or that was killed at once");
            }
            output.write(recorded, terminal);
            output.summariseRequests(recorded, terminal);
        } catch (BadInputException e) {
            if (status == 0) {
                throw e;
            }
            terminal.error(String.valueOf(e.getMessage()));
        }
        return status;
    }
}
