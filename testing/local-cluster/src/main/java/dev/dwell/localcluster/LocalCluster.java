package dev.dwell.localcluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** The program behind {@code scripts/local-cluster}. */
public final class LocalCluster {
    private LocalCluster() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("dwell-local-cluster");
        Kafka kafka = new Kafka(folder.resolve("kafka"));
        ClickHouse clickHouse = new ClickHouse(folder.resolve("clickhouse"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            kafka.close();
            clickHouse.close();
            FileUtils.deleteQuietly(folder.toFile());
        }));
        try {
            clickHouse.start();
            kafka.start();
        } catch (IOException e) {
            System.err.println("local-cluster: " + e.getMessage());
            System.exit(2);
        }
        System.out.println("--kafka " + kafka.address() + " --clickhouse " + clickHouse.url());
        Thread.currentThread().join();
    }
}
