package dev.dwell.e2e.kit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A started process whose output is kept. Closing it kills the process and all that it started. */
public final class Child implements AutoCloseable {
    /** Long enough that only a hang reaches it, even on a loaded machine. */
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    private final List<String> command;
    private final Process process;
    private final Path out;
    private final Path err;

    private Child(ProcessBuilder builder) throws IOException {
        command = builder.command();
        out = Files.createTempFile("dwell-child", ".out");
        err = Files.createTempFile("dwell-child", ".err");
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    public static Child start(List<String> command) {
        return start(new ProcessBuilder(command));
    }

    public static Child start(ProcessBuilder builder) {
        try {
            return new Child(builder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    /** Waits until a whole line of either stream holds the pattern, and returns the match. */
    public Matcher awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex);
        long start = System.nanoTime();
        while (true) {
            boolean last = !process.isAlive() || System.nanoTime() - start > PATIENCE.toNanos();
            Matcher match = pattern.matcher(wholeLines(out()) + wholeLines(err()));
            if (match.find()) {
                return match;
            }
            if (last) {
                throw new AssertionError("never printed " + regex + ": " + this);
            }
            LockSupport.parkNanos(20_000_000);
        }
    }

    /** Writes a line to the process's standard input. */
    public void send(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(toString(), e);
        }
    }

    /** Closes standard input and waits for the end. */
    public Result finish() {
        return finish(PATIENCE);
    }

    public Result finish(Duration patience) {
        try {
            process.getOutputStream().close();
            if (!process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new AssertionError("still running: " + this);
            }
            return new Result(process.exitValue(), out(), err());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sends a signal by name, such as {@code INT} or {@code TERM}. */
    public void signal(String name) {
        try (Child kill = start(List.of("sh", "-c", "kill -s " + name + " " + pid()))) {
            kill.finish().orFail();
        }
    }

    /** As {@code kill -9}; returns once the process is gone. */
    public void kill() {
        List<ProcessHandle> descendants = process.descendants().collect(Collectors.toList());
        process.destroyForcibly().onExit().join();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public void close() {
        kill();
        out.toFile().delete();
        err.toFile().delete();
    }

    @Override
    public String toString() {
        return String.join(" ", command) + "\n--- stdout\n" + out() + "--- stderr\n" + err();
    }

    private static String wholeLines(String text) {
        return text.substring(0, text.lastIndexOf('\n') + 1);
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
