package dev.dwell.cli.prove;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A user's shell line, running. Closing it ends all that it started, also what has left its tree of processes. */
public final class ShellProcess implements AutoCloseable {
    private static final String MARK = "DWELL_COMMAND_ID";
    private static final int OUTPUT_BYTES = 4000;

    /** A JVM needs this to write its last batch. */
    private static final long EXIT_SECONDS = 10;

    private final String title;
    private final String id = UUID.randomUUID().toString();
    private final long started = System.nanoTime();
    private final Path output = Files.createTempFile("dwell-", ".log");
    private final Process process;
    private final CompletableFuture<?> interrupted;

    /**
     * @param role such as "base", for messages
     * @param builder has the folder, the environment and the input
     */
    public ShellProcess(String role, String line, ProcessBuilder builder, CompletableFuture<?> interrupted)
            throws IOException {
        this.interrupted = interrupted;
        title = "the " + role + " command (" + line + ")";
        builder.environment().put(MARK, id);
        process = builder.command("sh", "-c", line)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    /** Runs a line to its end, and returns the time that it took. */
    public static long run(
            String role, String line, ProcessBuilder builder, long limitNanos, CompletableFuture<?> interrupted)
            throws IOException, InterruptedException, CommandFailed {
        try (ShellProcess running = new ShellProcess(role, line, builder, interrupted)) {
            running.process.getOutputStream().close();
            boolean ended = running.awaitEnd(limitNanos);
            long nanos = System.nanoTime() - running.started;
            if (!ended) {
                throw running.overdue("did not end");
            }
            if (running.process.exitValue() != 0) {
                throw running.ended("");
            }
            return nanos;
        }
    }

    /** False if it still runs after this long. */
    boolean awaitEnd(long nanos) throws InterruptedException {
        CompletableFuture.anyOf(process.onExit(), interrupted)
                .completeOnTimeout(false, Math.max(0, nanos), TimeUnit.NANOSECONDS)
                .join();
        // Ctrl-C reaches the command at the same moment, and its end is then no failure of its own.
        if (!process.isAlive() && process.exitValue() > 128) {
            Thread.sleep(300);
        }
        if (interrupted.isDone()) {
            throw new InterruptedException();
        }
        return !process.isAlive();
    }

    /** Whether it has ended, and left nothing in the background either. */
    boolean isGone() {
        return !process.isAlive() && (process.exitValue() != 0 || processes().isEmpty());
    }

    CommandFailed ended(String when) throws IOException {
        return new CommandFailed(title + " ended with status " + process.exitValue() + when, lastOutput(), 0);
    }

    CommandFailed overdue(String what) throws IOException {
        long nanos = System.nanoTime() - started;
        return new CommandFailed(title + " " + what + " within " + Units.duration((double) nanos), lastOutput(), nanos);
    }

    private String lastOutput() throws IOException {
        try (InputStream in = Files.newInputStream(output)) {
            long skipped = in.skip(Math.max(0, Files.size(output) - OUTPUT_BYTES));
            return new String(in.readNBytes(OUTPUT_BYTES), UTF_8)
                    .lines()
                    .skip(skipped > 0 ? 1 : 0)
                    .filter(line -> !line.matches("Picked up (JAVA_TOOL|_JAVA)_OPTIONS.*"))
                    .collect(Collectors.joining("\n"));
        }
    }

    private List<ProcessHandle> processes() {
        return Stream.of(
                        Stream.of(process.toHandle()),
                        process.descendants(),
                        ProcessHandle.allProcesses().filter(this::isMarked))
                .flatMap(some -> some)
                .filter(ShellProcess::runs)
                .distinct()
                .toList();
    }

    private boolean isMarked(ProcessHandle other) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + other.pid() + "/environ")), UTF_8)
                    .contains(MARK + "=" + id);
        } catch (IOException notOurs) {
            return false;
        }
    }

    /** A process that has ended but that nobody has waited for is still alive to Java. It has no program. */
    private static boolean runs(ProcessHandle one) {
        return one.isAlive() && one.info().command().isPresent();
    }

    @Override
    public void close() throws IOException {
        List<ProcessHandle> left = processes();
        left.forEach(ProcessHandle::destroy);
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(EXIT_SECONDS);
        while (left.stream().anyMatch(ShellProcess::runs) && System.nanoTime() < deadline) {
            LockSupport.parkNanos(10_000_000);
        }
        Stream.concat(left.stream(), processes().stream()).forEach(ProcessHandle::destroyForcibly);
        Files.deleteIfExists(output);
    }
}
