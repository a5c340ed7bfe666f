package dev.dwell.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.server.shared.Entry;
import dev.dwell.server.shared.EntryStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * The copy of the entries that workers write for the ingest nodes, which do not reach ClickHouse. A record's value is the
 * two times and the entry's value, with spaces between them.
 */
public final class KafkaEntries implements EntryStore {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Pattern VALUE = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (.*)", Pattern.DOTALL);

    private final Topics topics;
    private @Nullable Consumer<String, String> consumer;
    private @Nullable Producer<byte[], byte[]> producer;

    public KafkaEntries(Topics topics) {
        this.topics = topics;
    }

    @Override
    public synchronized List<Entry> read() {
        List<Entry> entries = new ArrayList<>();
        try {
            if (consumer == null) {
                TopicPartition partition = new TopicPartition(topics.createShared(), 0);
                Map<String, Object> settings = topics.settings(Map.of());
                settings.remove("group.id");
                settings.put("auto.offset.reset", "earliest");
                consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
                consumer.assign(List.of(partition));
            }
            TopicPartition partition = consumer.assignment().iterator().next();
            long end = consumer.endOffsets(List.of(partition), PATIENCE).getOrDefault(partition, 0L);
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (consumer.position(partition, PATIENCE) < end && System.nanoTime() - deadline < 0) {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(200))) {
                    Matcher parts = VALUE.matcher(String.valueOf(record.value()));
                    if (record.key() != null && parts.matches()) {
                        entries.add(new Entry(
                                record.key(),
                                parts.group(3),
                                Long.parseLong(parts.group(1)),
                                Long.parseLong(parts.group(2))));
                    }
                }
            }
        } catch (KafkaException e) {
            if (entries.isEmpty()) {
                throw topics.failure(e);
            }
        }
        return entries;
    }

    @Override
    public synchronized void write(Entry entry) {
        String topic = topics.createShared();
        if (producer == null) {
            producer = topics.producer();
        }
        String value = entry.writtenMs() + " " + entry.expiresMs() + " " + entry.value();
        topics.waitFor(
                producer.send(new ProducerRecord<>(topic, 0, entry.key().getBytes(UTF_8), value.getBytes(UTF_8))));
    }

    @Override
    public synchronized void close() {
        if (consumer != null) {
            consumer.close();
        }
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
    }
}
