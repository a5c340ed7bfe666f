package dev.dwell.localcluster;

import java.io.IOException;

/** Runs a broker until standard input closes, which it does when the parent process ends, however that happens. */
public final class KafkaMain {
    private KafkaMain() {}

    public static void main(String[] arguments) throws IOException {
        new Thread(() -> kafka.Kafka.main(arguments), "kafka").start();
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }
}
