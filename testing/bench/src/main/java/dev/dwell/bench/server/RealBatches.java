package dev.dwell.bench.server;

import dev.dwell.core.profile.Profile;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.formats.batch.DwellBatches;
import dev.dwell.protocol.v1.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Batches that the agent really made. */
final class RealBatches {
    private RealBatches() {}

    /** Those of the example shop under its own load, recorded on first use; without the first and the last, which are partial. */
    static List<Batch> ofShop() throws IOException {
        Path folder = Product.root().resolve("testing/bench/target/shop-recording");
        if (!Files.exists(folder)) {
            try (Child shop = Jvm.on(Jdk.newest())
                            .agent("file=" + folder, "service=shop")
                            .startJar(Product.shopJar(), "--port", 0, "--duration", "70s");
                    Child load = Child.start(List.of(
                            Jdk.current().java(),
                            "-cp",
                            Product.shopJar().toString(),
                            "com.shop.load.Load",
                            shop.awaitOutput("listening on (\\S+)").group(1),
                            "--duration",
                            "68s"))) {
                load.finish();
                shop.finish();
            }
        }
        List<Batch> batches = read(folder);
        return batches.subList(1, batches.size() - 2);
    }

    /** Those of a {@code .dwell} file, or of a folder of them. */
    static List<Batch> read(Path source) throws IOException {
        List<Batch> all = new ArrayList<>();
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".dwell"))
                    .sorted()
                    .toList()) {
                DwellBatches batches = new DwellBatches(Bytes.of(Files.readAllBytes(file)));
                for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                    all.add(batch);
                }
            }
        }
        return all;
    }

    /** The rows that a store gets: one for each sample. */
    static long samples(List<Batch> batches) {
        return batches.stream()
                .flatMap(batch -> BatchDecoder.decode(batch, ReadOptions.SAMPLES).profiles().stream())
                .mapToLong(Profile::size)
                .sum();
    }
}
