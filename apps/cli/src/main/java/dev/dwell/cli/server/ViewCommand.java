package dev.dwell.cli.server;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Input;
import dev.dwell.duckdb.DuckDbStore;
import dev.dwell.duckdb.EmbeddedNode;
import dev.dwell.server.Node;
import dev.dwell.server.http.Listener;
import dev.dwell.server.ingest.Ingest;
import dev.dwell.server.ingest.Upload;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Open the web app on files. Nothing is kept after it stops.",
        footer = {"", "Examples:", "  dwell view app.dwell", "  dwell view before.jfr after.jfr"})
public final class ViewCommand implements Callable<Integer> {
    /** Longer than any recording is old. */
    private static final DuckDbStore.Limits KEEP_ALL =
            new DuckDbStore.Limits(Duration.ofDays(200 * 365), Long.MAX_VALUE);

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Recordings in any format. A folder's files are shown as one.")
    private List<String> files;

    @Option(names = "--port", paramLabel = "PORT", description = "The loopback port to serve on (any free one).")
    private int port;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path data = Files.createTempDirectory("dwell-view");
        try (Node node = EmbeddedNode.start(data, KEEP_ALL, KEEP_ALL.retention(), Clock.systemUTC(), true)) {
            List<String> names = files.stream()
                    .map(file -> new File(new Input(file).title()).getName())
                    .toList();
            for (String file : files) {
                String name = names.get(files.indexOf(file));
                load(
                        new Input(file),
                        Collections.frequency(names, name) > 1 ? file : name,
                        node.ingest().orElseThrow());
            }
            Serving.untilStopped(Listener.loopback(port), node, null, () -> FileUtils.deleteQuietly(data.toFile()));
        } finally {
            FileUtils.deleteQuietly(data.toFile());
        }
        return 0;
    }

    private static void load(Input source, String name, Ingest ingest) throws IOException {
        for (Input input : source.files()) {
            new Terminal()
                    .notes(input.read(bytes -> new Upload(name, Map.of(), false).store(bytes, ingest))
                            .notes());
        }
    }
}
