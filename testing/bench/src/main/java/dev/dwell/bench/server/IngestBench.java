package dev.dwell.bench.server;

import com.linecorp.armeria.client.WebClient;
import com.linecorp.armeria.client.grpc.protocol.UnaryGrpcClient;
import dev.dwell.core.Units;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Release;
import dev.dwell.e2e.kit.Server;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.FileUtils;

/**
 * Replays real batches over gRPC as a thousand JVMs, to this build and then to the last release: {@code bench/run ingest embedded|clickhouse|fleet RATE SECONDS
 * [RECORDING]}. A rate of 0 sends as fast as the server acknowledges.
 */
public final class IngestBench {
    private static final int JVMS = 1000;
    private static final int SERVICES = 20;
    private static final int MOST_IN_FLIGHT = 256;
    /** Code that runs once for each batch takes this long to reach the optimising compiler. */
    private static final int WARM_UP_SECONDS = 90;

    private final Server server;
    private final boolean behindKafka;
    private final UnaryGrpcClient client;
    private final List<Batch> batches;
    private final List<byte[]> encoded;
    private final Semaphore inFlight = new Semaphore(MOST_IN_FLIGHT);
    private final List<Long> ackNanos = Collections.synchronizedList(new ArrayList<>());
    private final AtomicLong refused = new AtomicLong();
    private long sequence;

    private IngestBench(Server server, List<Batch> batches, boolean behindKafka) {
        this.behindKafka = behindKafka;
        this.server = server;
        this.batches = batches;
        encoded = batches.stream().map(Batch::toByteArray).toList();
        client = new UnaryGrpcClient(WebClient.builder(server.url().replace("http:", "h2c:"))
                .responseTimeout(Duration.ofMinutes(1))
                .writeTimeoutMillis(0)
                .build());
    }

    public static void main(String[] arguments) throws Exception {
        List<Batch> batches = arguments.length > 3 ? RealBatches.read(Path.of(arguments[3])) : RealBatches.ofShop();
        System.out.printf(
                "%d batches of %s and %d samples on average%n",
                batches.size(),
                Units.size(batches.stream()
                        .mapToLong(Batch::getSerializedSize)
                        .average()
                        .orElseThrow()),
                RealBatches.samples(batches) / batches.size());
        for (Path launcher : List.of(Product.launcher(), Release.launcher())) {
            System.out.println(launcher.equals(Product.launcher()) ? "This build" : "The last release");
            Path folder = Files.createTempDirectory("dwell-bench");
            try (Backend backend = new Backend(arguments[0], folder);
                    Server server = backend.serve(launcher)) {
                new IngestBench(server, batches, arguments[0].equals("fleet"))
                        .measure(Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
            } finally {
                FileUtils.deleteQuietly(folder.toFile());
            }
        }
    }

    private void measure(int rate, int seconds) throws IOException, InterruptedException {
        // In short rounds, so that no backlog builds up in Kafka.
        for (long end = System.nanoTime() + WARM_UP_SECONDS * 1_000_000_000L; System.nanoTime() < end; ) {
            send(rate, 5);
            awaitStored();
        }
        ackNanos.clear();
        refused.set(0);
        Duration cpuBefore = serverCpu();
        long start = System.nanoTime();
        CompletableFuture<Long> visible = CompletableFuture.supplyAsync(() -> slowestToShow(seconds));
        send(rate, seconds);
        double sending = (System.nanoTime() - start) / 1e9;
        awaitStored();
        double storing = (System.nanoTime() - start) / 1e9;

        List<Long> sorted = ackNanos.stream().sorted().toList();
        System.out.printf(
                "acknowledged %.0f batches/s, stored %.0f/s, refused %d%n",
                sorted.size() / sending, sorted.size() / storing, refused.get());
        System.out.printf(
                "acknowledgement: median %s, p99 %s%n",
                Units.duration((double) sorted.get(sorted.size() / 2)),
                Units.duration((double) sorted.get(sorted.size() * 99 / 100)));
        System.out.printf("acknowledged to visible, slowest probe: %s%n", Units.duration((double) visible.join()));
        System.out.printf(
                "server: %.2f cores, %s%n",
                serverCpu().minus(cpuBefore).toMillis() / 1e3 / storing,
                Files.readAllLines(Path.of("/proc/" + server.process().pid() + "/status")).stream()
                        .filter(line -> line.startsWith("VmHWM"))
                        .findFirst()
                        .orElseThrow());
    }

    private void send(int rate, int seconds) throws InterruptedException {
        long start = System.nanoTime();
        for (long sent = 0; System.nanoTime() - start < seconds * 1e9; sent++) {
            LockSupport.parkNanos(rate == 0 ? 0 : start + sent * 1_000_000_000 / rate - System.nanoTime());
            inFlight.acquire();
            long began = System.nanoTime();
            long jvm = sequence % JVMS;
            var unused = push("service-" + jvm % SERVICES, "jvm-" + jvm, sequence++)
                    .whenComplete((reply, error) -> {
                        if (error == null) {
                            ackNanos.add(System.nanoTime() - began);
                        } else {
                            refused.incrementAndGet();
                        }
                        inFlight.release();
                    });
        }
        inFlight.acquire(MOST_IN_FLIGHT);
        inFlight.release(MOST_IN_FLIGHT);
    }

    /** Protobuf lets later fields win, so a recorded batch becomes another JVM's of just now by appending a few bytes. */
    private CompletableFuture<byte[]> push(String service, String instance, long number) {
        int index = (int) (number / SERVICES % batches.size());
        byte[] changes = Batch.newBuilder()
                .setService(service)
                .setInstance(instance)
                .setSequence(number + 1)
                .setShiftNanos(System.currentTimeMillis() * 1_000_000
                        - batches.get(index).getEndUnixNanos())
                .build()
                .toByteArray();
        return client.execute(
                "/" + Protocol.PUSH_METHOD,
                ByteBuffer.allocate(encoded.get(index).length + changes.length)
                        .put(encoded.get(index))
                        .put(changes)
                        .array());
    }

    /** Every few seconds, times how long after its acknowledgement a query finds a new service's batch. */
    private long slowestToShow(int seconds) {
        long slowest = 0;
        for (long end = System.nanoTime() + seconds * 1_000_000_000L;
                System.nanoTime() < end;
                LockSupport.parkNanos(3_000_000_000L)) {
            String service = "probe-" + UUID.randomUUID();
            if (push(service, service, 0)
                    .handle((reply, error) -> error == null)
                    .join()) {
                long acknowledged = System.nanoTime();
                while (server.api("top?service=" + service).get("total").asLong() == 0) {
                    LockSupport.parkNanos(100_000_000);
                }
                slowest = Math.max(slowest, System.nanoTime() - acknowledged);
            }
        }
        return slowest;
    }

    /** Only behind Kafka does storing lag acknowledging. Asking is not free: a scrape works out findings, and waits for them. */
    private void awaitStored() {
        while (behindKafka && hasBacklog(server.get("/metrics").body())) {
            LockSupport.parkNanos(1_000_000_000);
        }
    }

    private static boolean hasBacklog(String metrics) {
        return metric(metrics, "dwell_server_aggregation_latency_seconds_count")
                < metric(metrics, "dwell_server_ingested_batches_total");
    }

    private static double metric(String metrics, String name) {
        return metrics.lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                .sum();
    }

    private Duration serverCpu() {
        return ProcessHandle.of(server.process().pid())
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow();
    }
}
