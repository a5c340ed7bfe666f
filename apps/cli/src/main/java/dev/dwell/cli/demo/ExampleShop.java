package dev.dwell.cli.demo;

import dev.dwell.cli.record.Distribution;
import dev.dwell.core.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The shop and its load as child JVMs. They watch their standard input, so they stop even if this process is killed. */
final class ExampleShop implements AutoCloseable {
    private static final String LISTENING = "Shop listening on ";
    private static final long STOP_SECONDS = 10;

    private final Path jar = Distribution.file("examples/dwell-shop.jar");
    private final Deque<Process> processes = new ArrayDeque<>();

    ExampleShop() throws IOException {}

    /** Starts the shop under the agent. The result is its address, once it listens. */
    CompletableFuture<String> start(String server, List<String> fixes) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "-Xms32m",
                "-Xmx512m",
                "-Xlog:disable",
                "-XX:-PrintWarnings",
                "-javaagent:" + Distribution.agentJar(),
                "-Ddwell.service=shop",
                "-Ddwell.server=" + server,
                "-Ddwell.upload.interval=2s",
                "-jar",
                jar.toString(),
                "--port=0"));
        fixes.forEach(fix -> arguments.add("--fix=" + fix));
        Process shop = java(arguments, ProcessBuilder.Redirect.PIPE);
        return CompletableFuture.supplyAsync(() -> shop.inputReader()
                .lines()
                .filter(line -> line.startsWith(LISTENING))
                .map(line -> line.substring(LISTENING.length()))
                .findFirst()
                .orElse(""));
    }

    void load(String shop) throws IOException {
        if (shop.isEmpty()) {
            throw new BadInputException("the example shop did not start");
        }
        java(
                List.of(
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        jar.toString(),
                        "com.shop.load.Load",
                        shop),
                ProcessBuilder.Redirect.DISCARD);
    }

    CompletableFuture<Object> anyExit() {
        return CompletableFuture.anyOf(processes.stream().map(Process::onExit).toArray(CompletableFuture[]::new));
    }

    @Override
    public void close() {
        for (Process process : processes) {
            process.destroy();
            process.onExit()
                    .completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        }
    }

    private Process java(List<String> arguments, ProcessBuilder.Redirect output) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString());
        builder.command().addAll(arguments);
        builder.command().add("--watch-stdin");
        // Settings that are meant for the user's own services would send the demo's data there.
        builder.environment().keySet().removeIf(name -> name.startsWith("DWELL_") || name.startsWith("OTEL_"));
        processes.push(builder.redirectOutput(output)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
        return processes.element();
    }
}
