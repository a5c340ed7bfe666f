package dev.dwell.kafka;

import dev.dwell.core.BadInputException;
import dev.dwell.protocol.Protocol;
import dev.dwell.server.shared.Entry;
import dev.dwell.server.store.UnavailableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Dwell's topics on one Kafka cluster. A record's value is an encoded batch, which carries its format version. */
public final class Topics implements AutoCloseable {
    /** The largest batch, with room for a key and headers. */
    private static final int MAX_RECORD_BYTES = Protocol.MAX_BATCH_BYTES + (1 << 20);

    private static final int PATIENCE_MS = 20_000;

    private final String servers;
    private final Map<String, String> client;
    private final String batches;
    private final Admin admin;
    private final short copies;
    private boolean hasShared;

    /**
     * Creates the topics if they are missing.
     *
     * @param options {@code topic}, {@code partitions} and {@code replication}; all others are for Kafka's own clients
     */
    public Topics(String servers, Map<String, String> options) {
        this.servers = servers;
        client = new HashMap<>(options);
        client.keySet().removeAll(Set.of("topic", "partitions", "replication"));
        batches = options.getOrDefault("topic", "dwell-batches");
        try {
            admin = Admin.create(
                    settings(Map.of("default.api.timeout.ms", PATIENCE_MS, "request.timeout.ms", PATIENCE_MS)));
            int partitions = Integer.parseInt(options.getOrDefault("partitions", "12"));
            int brokers = waitFor(admin.describeCluster().nodes()).size();
            copies = Short.parseShort(options.getOrDefault("replication", String.valueOf(Math.min(3, brokers))));
            create(batches, partitions, Map.of());
            create(deadLetters(), 1, Map.of());
        } catch (KafkaException | NumberFormatException e) {
            throw new BadInputException("the Kafka settings are wrong: " + reason(e), e);
        }
    }

    /** Gives the name of the topic of shared entries. It is made on first use, so that a node starts without the right to. */
    synchronized String createShared() {
        String name = batches + "-shared";
        if (!hasShared) {
            create(name, 1, Map.of("retention.ms", String.valueOf(Entry.LONGEST.toMillis())));
            hasShared = true;
        }
        return name;
    }

    private void create(String name, int partitions, Map<String, String> more) {
        Map<String, String> configuration = new HashMap<>(more);
        configuration.put("max.message.bytes", String.valueOf(MAX_RECORD_BYTES));
        configuration.put("min.insync.replicas", copies >= 3 ? "2" : "1");
        try {
            if (!waitFor(admin.listTopics().names()).contains(name)) {
                waitFor(admin.createTopics(List.of(new NewTopic(name, partitions, copies).configs(configuration)))
                        .all());
            }
        } catch (UnavailableException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }

    String batches() {
        return batches;
    }

    String deadLetters() {
        return batches + "-dead";
    }

    /** The user's options win over these defaults. */
    Map<String, Object> settings(Map<String, Object> defaults) {
        Map<String, Object> settings = new HashMap<>(defaults);
        settings.putAll(client);
        settings.put("bootstrap.servers", servers);
        return settings;
    }

    Producer<byte[], byte[]> producer() {
        Map<String, Object> settings = settings(Map.of(
                "compression.type",
                "lz4",
                "max.request.size",
                MAX_RECORD_BYTES,
                "buffer.memory",
                2L * MAX_RECORD_BYTES,
                "max.block.ms",
                2_000,
                "request.timeout.ms",
                PATIENCE_MS / 2,
                "delivery.timeout.ms",
                PATIENCE_MS));
        settings.put("acks", "all");
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Throws unless the cluster answers. */
    public void check() {
        waitFor(admin.describeCluster(new DescribeClusterOptions().timeoutMs(2_000))
                .nodes());
    }

    <T> T waitFor(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw failure(Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(e);
        }
    }

    UnavailableException failure(Throwable cause) {
        return new UnavailableException("Kafka at " + servers + " failed: " + reason(cause), cause);
    }

    private static String reason(Throwable error) {
        return error.getCause() == null ? String.valueOf(error.getMessage()) : reason(error.getCause());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
