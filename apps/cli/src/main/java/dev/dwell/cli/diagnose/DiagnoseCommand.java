package dev.dwell.cli.diagnose;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.record.Headroom;
import dev.dwell.cli.record.Interruption;
import dev.dwell.cli.record.Recorder;
import dev.dwell.cli.record.RequestOptions;
import dev.dwell.cli.record.Target;
import dev.dwell.cli.record.TemporaryFolder;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.answer.Report;
import dev.dwell.core.answer.Reports;
import dev.dwell.core.counters.CounterRun;
import dev.dwell.core.diagnose.Diagnosis;
import dev.dwell.core.diagnose.Evidence;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "List what is wrong, the most harmful first, each with its cost, its evidence and the next step.",
        footer = {
            "",
            "Examples:",
            "  dwell diagnose 4711 -d 30s",
            "  dwell diagnose app.jfr",
            "  dwell diagnose --server http://127.0.0.1:4141 --service shop --from now-15m"
        })
public final class DiagnoseCommand implements Callable<Integer> {
    private static final long SETTLING_NANOS = 2_000_000_000;

    @Parameters(paramLabel = "PID|FILE", description = "A process to watch, or: " + SourceOptions.FILES)
    private List<String> arguments = List.of();

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "How long to watch a process. Default: 10s.")
    private String duration = "10s";

    @Mixin
    private RequestOptions requests;

    @Mixin
    private SourceOptions source;

    private final List<Note> notes = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Answers answers = source.open(arguments);
        LiveProcess process = LiveProcess.of(arguments);
        if (process != null) {
            return Interruption.guard(interrupted -> show(Diagnosis.of(watch(process, interrupted))));
        }
        if (requests.given() != null) {
            throw new BadInputException(
                    requests.given() + " applies only to a process; a recording already has its requests");
        }
        return show(answers.get(Report.FINDINGS));
    }

    private int show(Diagnosis all) {
        notes.addAll(all.notes());
        Diagnosis shown = new Diagnosis(
                all.summary(),
                all.checked(),
                all.findings().stream().limit(source.query().limitOr(0)).toList(),
                notes);
        Terminal terminal = new Terminal();
        terminal.show(shown, source.json(), notes, () -> {
            terminal.line(all.summary());
            FindingText.print(shown.findings(), terminal);
        });
        return 0;
    }

    private Evidence read(Path file) {
        Answers answers = source.open(List.of(file.toString()));
        return new Reports(requireNonNull(answers.files())).evidence(answers.question(), notes);
    }

    /** Resources are read from outside, more often than the agent does. A JVM is recorded meanwhile, and counted if perf can. */
    private Evidence watch(LiveProcess process, Future<Boolean> interrupted) throws IOException, InterruptedException {
        long nanos = LiveProcess.watchNanos(duration);
        Map<String, String> settings =
                requests.addTo(Map.of("events", "cpu,alloc,lock,wall,exception", "cpu.engine", "async"));
        ResourceWatch watch = new ResourceWatch(process);
        ExecutorService beside = Executors.newCachedThreadPool();
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Recorder recorder =
                    Target.isJvm(process.pid()) && hasRoomForAgent(process) ? new Recorder(process.pid(), nanos) : null;
            long settling = recorder == null ? 0 : Math.min(SETTLING_NANOS, nanos / 3);
            Future<List<Usage>> usage = beside.submit(() -> {
                awaitSettled(recorder, settling);
                return watch.watch(nanos - settling, done -> {}, interrupted::isDone);
            });
            Future<CounterRun> counters = beside.submit(() -> {
                awaitSettled(recorder, settling);
                return PerfStat.count(process, nanos - settling);
            });
            Path file = folder.path().resolve("recording.dwell");
            Evidence recorded = recorder != null && record(recorder, settings, file, interrupted)
                    ? read(file)
                    : Evidence.ofUsage(List.of());
            List<Usage> readings = usage.get();
            notes.addAll(watch.notes());
            return recorded.measured(List.of(readings), interrupted.isDone() ? abandonCounters() : counted(counters));
        } catch (ExecutionException e) {
            throw e.getCause() instanceof BadInputException refusal ? refusal : new IllegalStateException(e.getCause());
        } finally {
            beside.shutdownNow();
        }
    }

    /** False if the agent did not start. */
    private boolean record(Recorder recorder, Map<String, String> settings, Path file, Future<Boolean> interrupted)
            throws IOException, InterruptedException, ExecutionException {
        try {
            recorder.record(settings, file, interrupted);
            return true;
        } catch (BadInputException e) {
            if (recorder.sampling().get()) {
                throw e;
            }
            noteUnsampled(String.valueOf(e.getMessage()));
            return false;
        }
    }

    private void noteUnsampled(String reason) {
        notes.add(new Note("not-sampled", "Nothing was sampled, so only resources are judged: " + reason + "."));
    }

    private boolean hasRoomForAgent(LiveProcess process) throws IOException {
        String shortage = Headroom.of(process.pid()).shortage();
        if (shortage != null) {
            noteUnsampled(shortage);
        }
        return shortage == null;
    }

    /** Loading the agent keeps a JVM's compilers busy for a moment, which is no fault of the application. */
    private static void awaitSettled(@Nullable Recorder recorder, long nanos)
            throws InterruptedException, ExecutionException {
        if (recorder != null) {
            recorder.sampling().get();
            TimeUnit.NANOSECONDS.sleep(nanos);
        }
    }

    private List<CounterRun> abandonCounters() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
        notes.add(new Note("no-counters", "Stalls were not measured, as the command was stopped early."));
        return List.of();
    }

    /** The readings already judge how busy the CPU is, so only the counters' ratios are of use. */
    private List<CounterRun> counted(Future<CounterRun> counters) throws InterruptedException {
        try {
            CounterRun run = counters.get();
            if (run.ipc() == null) {
                notes.add(
                        new Note("no-counters", "This machine has no hardware counters, so stalls were not measured."));
            }
            // An idle process runs from cold caches, at a low IPC that costs nothing.
            return Measures.orZero(run.cpusUtilized()) < 0.1 ? List.of() : List.of(run.limitedTo(null));
        } catch (ExecutionException e) {
            notes.add(new Note(
                    "no-counters",
                    "Stalls were not measured: " + requireNonNull(e.getCause()).getMessage() + "."));
            return List.of();
        }
    }
}
