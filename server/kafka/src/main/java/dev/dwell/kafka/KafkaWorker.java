package dev.dwell.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.server.ingest.StoreIntake;
import dev.dwell.server.store.UnavailableException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves batches from Kafka into a store. An offset is committed only when all before it is stored or set aside. */
public final class KafkaWorker implements AutoCloseable {
    /** The header of a dead letter that says why it could not be stored. */
    public static final String REASON_HEADER = "dwell-reason";

    private static final Logger LOG = LoggerFactory.getLogger(KafkaWorker.class);

    /** The least time between writes, because ClickHouse prefers few large inserts. */
    private static final Duration PACE = Duration.ofMillis(500);

    /** A batch that does not fit in the heap by itself in this many tries, about a minute's worth, is set aside. */
    private static final int TRIES_FOR_MEMORY = 120;

    private final Topics topics;
    private final StoreIntake store;
    private final Counter deadLetterCount;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Producer<byte[], byte[]> producer;
    private final Thread thread = new Thread(this::run, "dwell-worker");
    private volatile boolean closing;
    private volatile @Nullable UnavailableException failure;

    public KafkaWorker(Topics topics, StoreIntake store, MeterRegistry metrics) {
        this.topics = topics;
        this.store = store;
        deadLetterCount = metrics.counter("dwell.server.dead.letters");
        Map<String, Object> settings = topics.settings(Map.of(
                "group.id", topics.batches() + "-workers",
                "auto.offset.reset", "earliest",
                "max.poll.records", 200,
                "max.partition.fetch.bytes", 8 << 20,
                "fetch.max.wait.ms", 200,
                "session.timeout.ms", 10_000,
                "heartbeat.interval.ms", 1_000));
        settings.put("enable.auto.commit", false);
        consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.subscribe(List.of(topics.batches()));
        producer = topics.producer();
        thread.start();
    }

    /** Throws while the worker cannot make progress. */
    public void check() {
        if (!thread.isAlive()) {
            throw new UnavailableException("the worker has stopped; its log says why. Restart this node");
        }
        UnavailableException last = failure;
        if (last != null) {
            throw last;
        }
        topics.check();
        store.check();
    }

    private void run() {
        while (!closing) {
            long began = System.nanoTime();
            try {
                moveSome();
                failure = null;
            } catch (WakeupException e) {
                return;
            } catch (RuntimeException e) {
                failed(e instanceof UnavailableException known ? known : topics.failure(e));
            } catch (OutOfMemoryError e) {
                failed(outOfMemory(e));
            }
            LockSupport.parkNanos(PACE.toNanos() - (System.nanoTime() - began));
        }
    }

    private void failed(UnavailableException why) {
        if (failure == null) {
            LOG.warn("The worker will try again: {}", why.getMessage());
        }
        failure = why;
    }

    private static UnavailableException outOfMemory(OutOfMemoryError cause) {
        return new UnavailableException("the worker ran out of memory; if this lasts, give it a larger heap", cause);
    }

    private void moveSome() {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(200));
        if (records.isEmpty()) {
            return;
        }
        try {
            store(records);
        } catch (RuntimeException | OutOfMemoryError e) {
            for (TopicPartition partition : records.partitions()) {
                consumer.seek(partition, records.records(partition).get(0).offset());
            }
            throw e;
        }
        consumer.commitSync(records.nextOffsets());
    }

    private void store(ConsumerRecords<byte[], byte[]> records) {
        List<ConsumerRecord<byte[], byte[]>> all = new ArrayList<>();
        records.forEach(all::add);
        try {
            storeTogether(all);
        } catch (OutOfMemoryError e) {
            all.forEach(this::storeAlone);
        }
    }

    private void storeAlone(ConsumerRecord<byte[], byte[]> record) {
        for (int tries = 0; tries < TRIES_FOR_MEMORY; tries++) {
            try {
                storeTogether(List.of(record));
                return;
            } catch (OutOfMemoryError e) {
                if (closing) {
                    throw e;
                }
                failed(outOfMemory(e));
                LockSupport.parkNanos(PACE.toNanos());
            }
        }
        setAside(record, "the batch is too large to decode in this worker's heap");
    }

    private void storeTogether(List<ConsumerRecord<byte[], byte[]>> all) {
        Map<Integer, String> refused = store.storeAll(all.stream()
                .map(record -> Objects.requireNonNullElse(record.value(), new byte[0]))
                .toList());
        refused.forEach((index, reason) -> setAside(all.get(index), reason));
    }

    private void setAside(ConsumerRecord<byte[], byte[]> record, String reason) {
        String source = record.topic() + "/" + record.partition() + "/" + record.offset();
        ProducerRecord<byte[], byte[]> letter =
                new ProducerRecord<>(topics.deadLetters(), record.key(), record.value());
        letter.headers().add(REASON_HEADER, reason.getBytes(UTF_8)).add("dwell-source", source.getBytes(UTF_8));
        topics.waitFor(producer.send(letter));
        deadLetterCount.increment();
        LOG.warn("Moved {} to {}: {}", source, topics.deadLetters(), reason);
    }

    /** Lets the write in progress finish. */
    @Override
    public void close() {
        closing = true;
        try {
            thread.join(10_000);
            consumer.wakeup();
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return;
        }
        consumer.close(CloseOptions.timeout(Duration.ofSeconds(5)));
        producer.close(Duration.ofSeconds(5));
    }
}
