package dev.dwell.cli.record;

import dev.dwell.cli.output.Progress;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.protocol.RecordFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Records a running JVM into a {@code .dwell} file. It writes to stderr only. */
public final class Recorder {
    private static final long POLL_MILLIS = 50;
    private static final long ANSWER_NANOS = TimeUnit.SECONDS.toNanos(60);

    /** The agent starts its thread before the attach returns. If that does not show this soon after, no answer will come. */
    private static final long THREAD_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long LONGEST_NANOS = TimeUnit.HOURS.toNanos(24);

    private final long pid;
    private final long nanos;
    private final Target target;
    private final Terminal terminal = new Terminal();
    private final List<String> warnings = new ArrayList<>();
    private final Set<String> shown = new HashSet<>();
    private final CompletableFuture<Boolean> sampling = new CompletableFuture<>();
    private int linesRead;
    private @Nullable String recorded;
    private boolean done;
    private boolean explains = true;

    /** Refuses a pid or a duration that cannot be recorded. */
    public Recorder(long pid, long nanos) throws IOException {
        if (nanos <= 0 || nanos > LONGEST_NANOS) {
            throw new BadInputException("--duration is more than 0 and at most 24h");
        }
        this.pid = pid;
        this.nanos = nanos;
        this.target = Target.of(pid);
    }

    /** True once the agent has started its samplers; false if {@link #record} ended before that. */
    public Future<Boolean> sampling() {
        return sampling;
    }

    /** For a command whose settings are not the user's own. */
    public Recorder quietly() {
        explains = false;
        return this;
    }

    /** What it has already told the user. */
    Set<String> shown() {
        return shown;
    }

    /** Records into a new file, with agent settings by their names without the prefix. Call it inside {@link Interruption#guard}. */
    public void record(Map<String, String> settings, Path file, Future<Boolean> interrupted)
            throws IOException, InterruptedException {
        try (Attachment attachment = new Attachment(target)) {
            boolean hasAgent = PsCommand.hasAgent(pid);
            for (String setting : List.of("request.methods", "hooks")) {
                if (explains && hasAgent && settings.containsKey(setting)) {
                    terminal.status(
                            "note: Dwell already runs in this JVM, and its dwell." + setting + " stays in force.");
                }
            }
            attachment.start(settings, nanos);
            boolean weaves = explains && !hasAgent && !"none".equals(settings.get("hooks"));
            watch(attachment, weaves, interrupted);
            if (attachment.copyRecordingTo(file) == 0) {
                throw new BadInputException(
                        isAlive()
                                ? "the agent stopped before it had written anything"
                                : "the JVM ended before it had written anything");
            }
        } finally {
            sampling.complete(false);
        }
    }

    private void watch(Attachment attachment, boolean weaves, Future<Boolean> interrupted)
            throws IOException, InterruptedException {
        follow(attachment, THREAD_NANOS, () -> recorded != null, waited -> {});
        if (recorded == null && (!Target.hasProc() || PsCommand.hasAgent(pid))) {
            follow(attachment, ANSWER_NANOS, () -> recorded != null, waited -> {});
        }
        if (recorded == null || recorded.isEmpty()) {
            attachment.askToStop();
            follow(attachment, recorded == null ? 0 : ANSWER_NANOS, () -> false, waited -> {});
            String silence = isAlive()
                    ? "the agent did not start; see the JVM's standard error"
                    : "the JVM ended while the agent was starting";
            throw new BadInputException(warnings.isEmpty() ? silence : warnings.get(0));
        }
        sampling.complete(true);
        if (weaves) {
            terminal.status(
                    "note: The first attach makes a JVM compile its code again, which slows a busy one and shows"
                            + " in the profile. --hooks none avoids that, and finds no requests.");
        }
        showWarnings();
        terminal.status("Recording " + recorded + " of " + pid + " for " + Units.duration((double) nanos)
                + "; Ctrl-C stops early.");
        try (Progress progress = new Progress("Recording")) {
            follow(attachment, nanos, interrupted::isDone, waited -> progress.accept((double) waited / nanos));
        }
        boolean early = done || !isAlive();
        attachment.askToStop();
        follow(attachment, ANSWER_NANOS, () -> false, waited -> {});
        showWarnings();
        if (early || !done) {
            terminal.status("note: The JVM " + (early ? "ended the recording early" : "did not answer")
                    + (done ? "." : ", and its last interval is missing."));
        }
    }

    /** Reads the agent's lines until the condition holds, the time is up, or the agent or its JVM is done. */
    private void follow(Attachment attachment, long limit, BooleanSupplier condition, LongConsumer progress)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (true) {
            boolean alive = isAlive();
            List<String> lines = attachment.status();
            for (; linesRead < lines.size(); linesRead++) {
                read(lines.get(linesRead));
            }
            long waited = System.nanoTime() - start;
            if (done || !alive || waited >= limit || condition.getAsBoolean()) {
                return;
            }
            progress.accept(waited);
            Thread.sleep(POLL_MILLIS);
        }
    }

    private void read(String line) {
        if (line.startsWith(RecordFolder.STARTED)) {
            recorded = line.substring(RecordFolder.STARTED.length());
        } else if (line.startsWith(RecordFolder.WARNING)) {
            warnings.add(line.substring(RecordFolder.WARNING.length()));
        }
        done |= line.equals(RecordFolder.DONE);
    }

    private void showWarnings() {
        warnings.stream().filter(shown::add).forEach(warning -> terminal.status("note: " + warning));
    }

    /** A process that has exited and not been reaped still has a handle, but no memory. */
    private boolean isAlive() {
        return Target.hasProc()
                ? Files.exists(Target.proc(pid, "root"))
                : ProcessHandle.of(pid).isPresent();
    }
}
