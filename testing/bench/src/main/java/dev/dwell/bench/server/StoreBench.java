package dev.dwell.bench.server;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.source.Interval;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Server;
import dev.dwell.server.Node;
import dev.dwell.server.source.Compactor;
import dev.dwell.server.source.Stores;
import dev.dwell.server.store.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Disk and query times for one service with 50 JVMs and 30 days: {@code bench/run store embedded|clickhouse SAMPLES
 * FOLDER}, for that many samples in a batch. The last hour and the one before it are raw rows. Each earlier hour is a copy
 * of the rollup of the first raw one. A folder that exists is queried without being filled again.
 */
public final class StoreBench {
    private static final int JVMS = 50;
    private static final int STACKS = 50_000;
    private static final int HOURS = 30 * 24;
    private static final long HOUR_MS = 3_600_000;
    private static final int RUNS = 7;

    private StoreBench() {}

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[2]);
        boolean filled = Files.exists(folder);
        try (Backend backend = new Backend(arguments[0], folder)) {
            if (!filled) {
                try (Node node = Backend.node()) {
                    fill(backend.open(node), Integer.parseInt(arguments[1]));
                }
            }
            try (Server server = backend.serve(Product.launcher())) {
                query(server);
            }
        }
    }

    private static void fill(Stores stores, int samplesEach) throws IOException {
        SyntheticService service = new SyntheticService(STACKS, samplesEach, RealBatches.ofShop());
        long firstMs = (System.currentTimeMillis() / HOUR_MS - 2) * HOUR_MS;
        long sequence = 0;
        for (long startMs = firstMs; startMs < firstMs + 3 * HOUR_MS / 2; startMs += SyntheticService.BATCH_MS * 4) {
            List<Interval> group = new ArrayList<>();
            for (int at = 0; at < JVMS * 4; at++) {
                group.add(service.interval(at % JVMS, sequence++, startMs + at / JVMS * SyntheticService.BATCH_MS));
            }
            stores.raw().write(group);
        }
        long began = System.nanoTime();
        List<Interval> rollup;
        try (Compactor compactor = new Compactor(stores)) {
            rollup = compactor.rollup(new Selection(SyntheticService.NAME, firstMs, firstMs + HOUR_MS, Map.of()));
        }
        System.out.printf("One hour's rollup took %s%n", Units.duration((double) (System.nanoTime() - began)));
        for (int day = HOURS / 24; day > 0; day--) {
            int firstBack = day * 24 - 1;
            stores.rollups()
                    .write(IntStream.range(0, 24)
                            .boxed()
                            .flatMap(hour ->
                                    rollup.stream().map(part -> SyntheticService.earlier(part, firstBack - hour)))
                            .toList());
        }
        System.out.printf(
                "An hour of %s samples: %s raw, %s as a rollup of %s rows%n",
                Units.count(JVMS * 360L * samplesEach),
                Units.size(stores.raw().storedBytes() / 1.5),
                Units.size((double) stores.rollups().storedBytes() / HOURS),
                Units.count(rollup.stream()
                        .flatMap(part -> part.samples().stream())
                        .mapToLong(Profile::size)
                        .sum()));
    }

    /** The first time of each is that of a server which has only just started. */
    private static void query(Server server) {
        long endMs = Instant.parse(server.api("services").at("/services/0/to").asText())
                .toEpochMilli();
        String hour = "?service=shop&from=" + (endMs - HOUR_MS) + "&to=" + endMs;
        String month = "?service=shop&from=" + (endMs - HOURS * HOUR_MS) + "&to=" + endMs;
        report(server, "flame graph, last hour", "flame" + hour);
        report(server, "flame graph, month", "flame" + month);
        report(
                server,
                "overview, last hour",
                "services" + hour,
                "findings" + hour,
                "slow-requests" + hour + "&limit=5");
        report(server, "  its list of services", "services" + hour);
        report(server, "  its findings", "findings" + hour);
        report(server, "  its slow requests", "slow-requests" + hour + "&limit=5");
        report(server, "endpoints, month", "endpoints" + month);
        report(server, "timeline, month", "timeline" + month);
        report(server, "resources, month", "resources" + month);
        String trace =
                server.api("slow-requests" + hour).findValuesAsText("traceId").get(0);
        report(server, "slow request of a trace id", "slow-requests?trace=" + trace);
    }

    private static void report(Server server, String title, String... routes) {
        long[] millis = IntStream.range(0, RUNS + 1)
                .mapToLong(run -> Arrays.stream(routes)
                        .mapToLong(route -> time(server, route))
                        .sum())
                .toArray();
        System.out.printf(
                "%-30s first %5d ms, then %5d ms%n",
                title, millis[0], Arrays.stream(millis).skip(1).sorted().toArray()[RUNS / 2]);
    }

    private static long time(Server server, String route) {
        long start = System.nanoTime();
        var response = server.get("/api/v1/" + route);
        long millis = (System.nanoTime() - start) / 1_000_000;
        if (response.statusCode() != 200
                || response.body().contains("no-data")
                || response.body().contains("no-match")) {
            throw new IllegalStateException(route + " answered " + response.body());
        }
        return millis;
    }
}
