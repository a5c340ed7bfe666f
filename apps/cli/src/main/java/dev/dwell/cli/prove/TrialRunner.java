package dev.dwell.cli.prove;

import dev.dwell.cli.record.Distribution;
import dev.dwell.core.BadInputException;
import dev.dwell.core.compare.Trial;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.TimeBound;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.resources.Usage;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program once under the agent.
 *
 * @param load drives the program, which is then a service; only its second run is measured
 * @param ready answers once the service takes requests
 */
public record TrialRunner(
        String events,
        @Nullable String load,
        @Nullable URI ready,
        long timeoutNanos,
        CompletableFuture<?> interrupted) {
    private static final long SERVICE_BATCH_MILLIS = 1000;
    /** On a busy machine, a batch's counters are read up to this long after its end. */
    private static final long READING_DELAY_NANOS = 250_000_000;

    private static final long POLL_NANOS = 100_000_000;

    /**
     * @param folder gets the agents' files
     * @param deadline by {@link System#nanoTime}
     */
    public Trial run(Program program, Path folder, long deadline)
            throws IOException, InterruptedException, CommandFailed {
        ProcessBuilder builder = new ProcessBuilder().directory(program.folder().toFile());
        String agent = "\"-javaagent:" + Distribution.agentJar() + "=file=" + folder
                + ",file.size=16GB,start.wait=true,exit.wait=30s,heap.auto=false,events=" + events
                + (load == null ? "" : ",upload.interval=" + SERVICE_BATCH_MILLIS + "ms") + "\"";
        builder.environment().merge("JAVA_TOOL_OPTIONS", agent, (old, added) -> added + " " + old);
        if (!program.jvmOptions().isEmpty()) {
            builder.environment()
                    .merge("_JAVA_OPTIONS", String.join(" ", program.jvmOptions()), (old, added) -> old + " " + added);
        }
        if (load == null) {
            long nanos = ShellProcess.run(program.role(), program.line(), builder, limit(deadline), interrupted);
            return new Trial(read(program, folder, Query.ALL), Query.ALL, nanos);
        }
        if (isReady()) {
            throw new BadInputException(
                    "something answers at " + ready + " before the service is started; stop it first");
        }
        long from;
        long nanos;
        try (ShellProcess service = new ShellProcess(program.role(), program.line(), builder, interrupted)) {
            awaitReady(service, deadline);
            drive(load, program, service, deadline);
            from = TimeBound.at(Instant.now()).nanos();
            nanos = drive(load, program, service, deadline);
        }
        Query range = wholeBatches(read(program, folder, Query.ALL), from - READING_DELAY_NANOS, from + nanos);
        return new Trial(read(program, folder, range), range, nanos);
    }

    private long limit(long deadline) {
        return Math.min(timeoutNanos, deadline - System.nanoTime());
    }

    private void awaitReady(ShellProcess service, long deadline)
            throws IOException, InterruptedException, CommandFailed {
        long end = System.nanoTime() + limit(deadline);
        while (ready != null && !isReady()) {
            if (service.awaitEnd(POLL_NANOS)) {
                if (service.isGone()) {
                    throw service.ended(" before " + ready + " answered");
                }
                TimeUnit.NANOSECONDS.sleep(POLL_NANOS);
            }
            if (System.nanoTime() > end) {
                throw service.overdue("did not answer at " + ready + " with a status below 500");
            }
        }
    }

    private boolean isReady() {
        if (ready == null) {
            return false;
        }
        try {
            HttpURLConnection connection = (HttpURLConnection) ready.toURL().openConnection();
            connection.setConnectTimeout(2000);
            connection.setReadTimeout(5000);
            int status = connection.getResponseCode();
            connection.disconnect();
            // A service that says "not found" or "sign in" is up.
            return status > 0 && status < 500;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** Afterwards the service rests until a batch has ended, so that no batch holds both this load and what follows it. */
    private long drive(String line, Program program, ShellProcess service, long deadline)
            throws IOException, InterruptedException, CommandFailed {
        long nanos;
        try {
            nanos = ShellProcess.run(
                    "load",
                    line,
                    new ProcessBuilder().directory(program.folder().toFile()),
                    limit(deadline),
                    interrupted);
        } catch (CommandFailed e) {
            throw service.isGone() ? service.ended(" under the load") : e;
        }
        Thread.sleep(SERVICE_BATCH_MILLIS * 3 / 2);
        if (service.isGone()) {
            throw service.ended(" under the load");
        }
        return nanos;
    }

    /** Requests and bytes are counted by the batch, so a range that cut one would only estimate them. */
    private static Query wholeBatches(Recording recording, long from, long to) {
        long[] ends = recording.usage().stream().mapToLong(Usage::endNanos).toArray();
        return Query.ALL.withRange(
                new TimeBound(
                        Arrays.stream(ends).filter(end -> end <= from).max().orElse(from), false),
                new TimeBound(Arrays.stream(ends).filter(end -> end >= to).min().orElse(to), false));
    }

    private static Recording read(Program program, Path folder, Query range) throws IOException, CommandFailed {
        Recording recording = Recordings.readFolder(
                folder, ReadOptions.SUMS.withDetail(true, ReadOptions.Lines.ALL).selecting(range));
        if (recording == null) {
            throw new CommandFailed(
                    "the " + program.role() + " command (" + program.line()
                            + ") recorded nothing: it started no JVM of version 11 or later, or cleared JAVA_TOOL_OPTIONS",
                    "",
                    0);
        }
        return recording;
    }
}
