package dev.dwell.localcluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One Kafka node that is both broker and controller. */
public final class Kafka extends Daemon {
    private final int port = freePort();
    private final int controllerPort = freePort();

    public Kafka(Path folder) {
        super(folder);
    }

    /** The value for {@code --kafka}. */
    public String address() {
        return "127.0.0.1:" + port;
    }

    @Override
    List<String> prepare() throws IOException, InterruptedException {
        Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%2$d
                listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
                controller.listener.names=CONTROLLER
                log.dirs=data
                auto.create.topics.enable=false
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                group.initial.rebalance.delay.ms=0
                group.min.session.timeout.ms=1000
                broker.heartbeat.interval.ms=500
                broker.session.timeout.ms=3000
                log.cleaner.dedupe.buffer.size=8388608
                """.formatted(port, controllerPort));
        if (!Files.exists(folder.resolve("data/meta.properties"))) {
            List<String> format = List.of(
                    "kafka.tools.StorageTool", "format", "-t", "ZHdlbGwtbG9jYWwta2Fmaw", "-c", "server.properties");
            if (java(format).waitFor() != 0) {
                throw failure("could not format its folder");
            }
        }
        return List.of(KafkaMain.class.getName(), "server.properties");
    }

    @Override
    boolean isReady() {
        return isListening(port);
    }
}
