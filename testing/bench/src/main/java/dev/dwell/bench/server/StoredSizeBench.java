package dev.dwell.bench.server;

import dev.dwell.core.Units;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.Node;
import dev.dwell.server.ingest.StoreIntake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** What a real recording takes in a store: {@code bench/run stored-size embedded|clickhouse RECORDING}. */
public final class StoredSizeBench {
    private StoredSizeBench() {}

    public static void main(String[] arguments) throws Exception {
        List<Batch> batches = RealBatches.read(Path.of(arguments[1]));
        long shift = System.currentTimeMillis() * 1_000_000
                - batches.get(batches.size() - 1).getEndUnixNanos();
        Path folder = Files.createTempDirectory("dwell-bench");
        try (Backend backend = new Backend(arguments[0], folder)) {
            try (Node node = Backend.node();
                    StoreIntake intake = new StoreIntake(backend.open(node).raw(), Duration.ZERO, 200, node)) {
                batches.forEach(batch -> intake.accept(
                                batch.toBuilder().setShiftNanos(shift).build())
                        .join());
            }
            long samples = RealBatches.samples(batches);
            long bytes = backend.storedBytes();
            System.out.printf(
                    "%d batches, %s as sent, %s samples; %s stored: %.1f bytes a sample%n",
                    batches.size(),
                    Units.size((double)
                            batches.stream().mapToLong(Batch::getSerializedSize).sum()),
                    Units.count(samples),
                    Units.size((double) bytes),
                    (double) bytes / samples);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
