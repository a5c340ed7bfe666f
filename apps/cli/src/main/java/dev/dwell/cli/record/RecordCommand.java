package dev.dwell.cli.record;

import dev.dwell.cli.output.Terminal;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.protocol.RecordFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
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

    @Option(names = "--force", description = "Record even a JVM that is short of memory or threads. That may end it.")
    private boolean force;

    @Mixin
    private SamplingOptions sampling;

    @Mixin
    private RequestOptions requests;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, String> settings = requests.addTo(sampling.settings());
        RecordingOutput output = new RecordingOutput(
                file != null ? file : pid + "-" + Instant.now().toString().replaceAll("[-:]|\\.\\d+", "") + ".dwell");
        Recorder recorder = new Recorder(pid, Units.parseDuration(duration));
        Headroom room = Headroom.of(pid);
        String shortage = force ? null : room.shortage();
        if (shortage != null) {
            throw new BadInputException(shortage + "; --force records anyway");
        }
        Terminal terminal = new Terminal();
        if (sampling.choosesSampler() && room.hasAgent()) {
            terminal.status("note: Dwell already samples this JVM, and its engine and interval stay in force.");
        }
        return Interruption.guard(interrupted -> {
            try (TemporaryFolder own = TemporaryFolder.create()) {
                Path batches = own.path().resolve(RecordFolder.RECORDING);
                recorder.record(settings, batches, interrupted);
                output.write(List.of(batches), terminal);
                output.summarise(List.of(batches), recorder.shown(), terminal);
                return 0;
            }
        });
    }
}
