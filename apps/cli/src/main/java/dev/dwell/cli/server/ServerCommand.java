package dev.dwell.cli.server;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.duckdb.DuckDbStore;
import dev.dwell.duckdb.EmbeddedNode;
import dev.dwell.server.Node;
import dev.dwell.server.http.Links;
import dev.dwell.server.http.Listener;
import dev.dwell.server.ingest.Retention;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Take profiles from agents, keep them, and serve the API and the web app.",
        footer = {
            "",
            "Examples:",
            "  dwell server",
            "  dwell server --bind 0.0.0.0 --token-file tokens --data /var/lib/dwell --max-disk 50GB",
            "  dwell server --kafka kafka:9092 --clickhouse http://clickhouse:8123 --role worker"
        })
public final class ServerCommand implements Callable<Integer> {
    private static final Duration LONGEST_RETENTION = Duration.ofDays(50 * 365);
    private static final long LEAST_DISK = 4 << 20;

    @Mixin
    private ListenOptions listen;

    @Option(names = "--data", paramLabel = "DIR", description = "The embedded store's folder (dwell-data).")
    private Path data = Path.of("dwell-data");

    @Option(names = "--retention", paramLabel = "DURATION", description = "How long to keep data (14d).")
    private String retention = "14d";

    @Option(
            names = "--rollup-retention",
            paramLabel = "DURATION",
            description = "How long to keep hourly rollups (90d).")
    private String rollupRetention = "90d";

    @Option(
            names = "--max-disk",
            paramLabel = "SIZE",
            description = "Drop the oldest data to keep the embedded store under this size.")
    private @Nullable String maxDisk;

    @Option(
            names = "--trace-url",
            paramLabel = "TEMPLATE",
            description = "Link slow requests to a tracing UI, such as https://jaeger/trace/{traceId}.")
    private @Nullable String traceUrl;

    @Option(
            names = "--source-url",
            paramLabel = "TEMPLATE",
            description =
                    "Link frames to their source, such as https://host/shop/blob/main/src/main/java/{path}#L{line}.")
    private @Nullable String sourceUrl;

    @Mixin
    private FleetOptions fleetOptions;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Listener listener = listen.listener();
        Links links = new Links(traceUrl, sourceUrl);
        try (Node node = start()) {
            Serving.untilStopped(listener, node, links, () -> {});
        }
        return 0;
    }

    private static Duration kept(String option, String text) {
        Duration kept = Duration.ofNanos(Units.parseDuration(text));
        if (kept.toSeconds() < 1) {
            throw new BadInputException(option + " must be at least 1s");
        }
        return Collections.min(List.of(kept, LONGEST_RETENTION));
    }

    private Node start() throws IOException {
        Duration kept = kept("--retention", retention);
        Duration rollupsKept = kept("--rollup-retention", rollupRetention);
        Fleet fleet = fleetOptions.fleet();
        if (fleet != null) {
            if (maxDisk != null) {
                throw new BadInputException(
                        "--max-disk is for the embedded store; ClickHouse is bounded by --retention");
            }
            return fleet.start(new Retention(kept, Clock.systemUTC()), rollupsKept);
        }
        long maxBytes = maxDisk == null ? Long.MAX_VALUE : Units.parseSize(maxDisk);
        if (maxBytes < LEAST_DISK) {
            throw new BadInputException("--max-disk must be at least " + Units.size(LEAST_DISK));
        }
        return EmbeddedNode.start(data, new DuckDbStore.Limits(kept, maxBytes), rollupsKept, Clock.systemUTC(), false);
    }
}
