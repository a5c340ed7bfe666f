package dev.dwell.cli.server;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Input;
import dev.dwell.duckdb.DuckDbStore;
import dev.dwell.duckdb.EmbeddedNode;
import dev.dwell.server.Node;
import dev.dwell.server.http.Links;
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
import org.jspecify.annotations.Nullable;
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

    @Option(
            names = "--source-url",
            paramLabel = "TEMPLATE",
            description =
                    "Link frames to their source, such as https://host/shop/blob/main/src/main/java/{path}#L{line}.")
    private @Nullable String sourceUrl;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Links links = new Links(null, sourceUrl);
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
                        files.indexOf(file) + 1,
                        node.ingest().orElseThrow());
            }
            Serving.untilStopped(Listener.loopback(port), node, links, () -> FileUtils.deleteQuietly(data.toFile()));
        } finally {
            FileUtils.deleteQuietly(data.toFile());
        }
        return 0;
    }

    /** The position tells the web app which of two files is the earlier side of a comparison. */
    private static void load(Input source, String name, int position, Ingest ingest) throws IOException {
        for (Input input : source.files()) {
            new Terminal()
                    .notes(input.read(bytes -> new Upload(name, Map.of("position", Integer.toString(position)), false)
                                    .store(bytes, ingest))
                            .notes());
        }
    }
}
