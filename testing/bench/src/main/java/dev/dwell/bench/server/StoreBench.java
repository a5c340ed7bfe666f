package dev.dwell.bench.server;

import dev.dwell.core.Units;
import dev.dwell.e2e.kit.Server;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.store.DecodedBatch;
import dev.dwell.server.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Disk and query times for a day of 20 services: {@code bench/run store embedded|clickhouse MILLIONS FOLDER}, for
 * millions of samples, with a hundredth as many stacks. A folder that exists is queried without being filled again.
 */
public final class StoreBench {
    private static final int SERVICES = 20;
    private static final int INTERVALS_IN_A_WRITE = 30;
    private static final int RUNS = 7;

    private StoreBench() {}

    public static void main(String[] arguments) throws Exception {
        int samplesEach = (int) Math.ceil(Double.parseDouble(arguments[1]) * 1e6 / SERVICES / SyntheticService.BATCHES);
        long samples = (long) samplesEach * SERVICES * SyntheticService.BATCHES;
        Path folder = Path.of(arguments[2]);
        boolean filled = Files.exists(folder);
        try (Backend backend = new Backend(arguments[0], folder)) {
            if (!filled) {
                fill(backend, (int) (samples / 100 / SERVICES), samplesEach);
            }
            long bytes = backend.storedBytes();
            System.out.printf(
                    "%s samples in %s: %.1f bytes a sample%n",
                    Units.count(samples), Units.size((double) bytes), (double) bytes / samples);
            try (Server server = backend.serve()) {
                query(server);
            }
        }
    }

    private static void fill(Backend backend, int stacksEach, int samplesEach) throws IOException {
        List<Batch> models = RealBatches.ofShop();
        List<SyntheticService> services = IntStream.range(0, SERVICES)
                .mapToObj(number -> new SyntheticService(number, stacksEach, samplesEach, models))
                .toList();
        long startMs = System.currentTimeMillis() - SyntheticService.BATCHES * SyntheticService.BATCH_MS;
        try (Store store = backend.open(Clock.systemUTC())) {
            for (int first = 0; first < SyntheticService.BATCHES; first += INTERVALS_IN_A_WRITE) {
                List<DecodedBatch> group = new ArrayList<>();
                for (SyntheticService service : services) {
                    for (int sequence = first; sequence < first + INTERVALS_IN_A_WRITE; sequence++) {
                        group.add(service.batch(sequence, startMs + sequence * SyntheticService.BATCH_MS));
                    }
                }
                store.write(group);
            }
        }
    }

    /** Each question goes to services that nothing has asked about, and then to the same ones again. */
    private static void query(Server server) {
        long endMs = Instant.parse(server.api("services").at("/services/0/to").asText())
                .toEpochMilli();
        String lastHour = "&from=" + (endMs - 3_600_000) + "&to=" + endMs;
        String wholeRange = "&from=1";
        for (int run = 0; run < 10; run++) {
            time(server, "flame?service=service-19" + (run % 3 == 0 ? wholeRange : lastHour));
        }
        report(server, "flame graph, last hour", run -> "flame?service=service-" + run + lastHour);
        report(server, "flame graph, whole range", run -> "flame?service=service-" + (RUNS + run) + wholeRange);
        report(
                server,
                "samples of a trace id, whole range",
                run -> "flame?service=service-" + run + wholeRange + "&trace=" + SyntheticService.traceOf(1000L * run));
        List<String> traces = server.api("slow-requests?limit=100" + lastHour).findValuesAsText("traceId");
        report(server, "slow request of a trace id, any service", run -> "slow-requests?trace=" + traces.get(run));
        report(server, "timeline, whole range", run -> "timeline?service=service-" + run + wholeRange);
    }

    private static void report(Server server, String title, IntFunction<String> route) {
        Supplier<Long> median = () -> IntStream.range(0, RUNS)
                .mapToLong(run -> time(server, route.apply(run)))
                .sorted()
                .toArray()[RUNS / 2];
        System.out.printf("%-42s first %5d ms, again %5d ms%n", title, median.get(), median.get());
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
