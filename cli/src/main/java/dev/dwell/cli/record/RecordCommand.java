package dev.dwell.cli.record;

import dev.dwell.cli.output.Progress;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.protocol.RecordFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Record a running JVM. Ctrl-C stops early and keeps what there is.",
        footer = {
            "",
            "Examples:",
            "  dwell record 4711 -o cpu.html",
            "  dwell record 4711 -d 2m -e cpu,alloc,lock,wall -o incident.dwell"
        })
public final class RecordCommand implements Callable<Integer> {
    private static final long POLL_MILLIS = 50;
    private static final long ANSWER_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final long LONGEST_NANOS = TimeUnit.HOURS.toNanos(24);

    @Parameters(paramLabel = "PID", description = "The JVM; 'dwell ps' lists them.")
    private long pid;

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "Up to 24h. Default: 30s.")
    private String duration = "30s";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Ends in .dwell, which holds everything, or .jfr or .html. Default: PID-TIME.dwell.")
    private @Nullable String file;

    @Mixin
    private SamplingOptions sampling;

    private final Terminal terminal = new Terminal();
    private final List<String> warnings = new ArrayList<>();
    private int linesRead;
    private @Nullable String recorded;
    private boolean done;

    @Override
    public Integer call() throws IOException, InterruptedException {
        long nanos = Units.parseDuration(duration);
        if (nanos <= 0 || nanos > LONGEST_NANOS) {
            throw new BadInputException("--duration is more than 0 and at most 24h");
        }
        Map<String, String> settings = sampling.settings("async");
        RecordingOutput output = new RecordingOutput(
                file != null ? file : pid + "-" + Instant.now().toString().replaceAll("[-:]|\\.\\d+", "") + ".dwell");
        Target target = Target.of(pid);
        if (sampling.choosesSampler() && Target.hasProc() && PsCommand.hasAgent(pid)) {
            terminal.status("note: Dwell already samples this JVM, and its engine and interval stay in force.");
        }
        return Interruption.guard(interrupted -> {
            try (TemporaryFolder own = TemporaryFolder.create();
                    Attachment attachment = new Attachment(target)) {
                attachment.start(settings, nanos);
                record(attachment, nanos, interrupted);
                Path batches = own.path().resolve(RecordFolder.RECORDING);
                if (attachment.copyRecordingTo(batches) == 0) {
                    throw new BadInputException("the JVM ended before it had written anything");
                }
                output.write(List.of(batches), terminal);
                output.summarise(List.of(batches), terminal);
                return 0;
            }
        });
    }

    private void record(Attachment attachment, long nanos, Future<Boolean> interrupted)
            throws IOException, InterruptedException {
        follow(attachment, ANSWER_NANOS, () -> recorded != null, waited -> {});
        if (recorded == null || recorded.isEmpty()) {
            attachment.askToStop();
            follow(attachment, recorded == null ? 0 : ANSWER_NANOS, () -> false, waited -> {});
            throw new BadInputException(
                    warnings.isEmpty() ? "the agent did not start; see the JVM's standard error" : warnings.get(0));
        }
        showWarnings();
        terminal.status("Recording " + recorded + " of " + pid + " for " + duration + "; Ctrl-C stops early.");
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
    private void follow(Attachment attachment, long nanos, BooleanSupplier condition, LongConsumer progress)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (true) {
            boolean alive = isAlive();
            List<String> lines = attachment.status();
            for (; linesRead < lines.size(); linesRead++) {
                read(lines.get(linesRead));
            }
            long waited = System.nanoTime() - start;
            if (done || !alive || waited >= nanos || condition.getAsBoolean()) {
                return;
            }
            progress.accept(waited);
            Thread.sleep(POLL_MILLIS);
        }
    }

    private void read(String line) {
        if (line.startsWith(RecordFolder.STARTED)) {
            recorded = line.substring(RecordFolder.STARTED.length());
        } else if (line.startsWith(RecordFolder.WARNING)
                && !warnings.contains(line.substring(RecordFolder.WARNING.length()))) {
            warnings.add(line.substring(RecordFolder.WARNING.length()));
        }
        done |= line.equals(RecordFolder.DONE);
    }

    private void showWarnings() {
        warnings.forEach(warning -> terminal.status("note: " + warning));
        warnings.clear();
    }

    /** A process that has exited and not been reaped still has a handle, but no memory. */
    private boolean isAlive() {
        return Target.hasProc()
                ? Files.exists(Target.proc(pid, "root"))
                : ProcessHandle.of(pid).isPresent();
    }
}
