package com.acme.kafka;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Fills a topic and reads it back. The arguments are the broker, the topic and a {@code traceparent}. */
public final class PollLoop {
    private PollLoop() {}

    public static void main(String[] arguments) throws ExecutionException, InterruptedException {
        SendJob.fill(arguments[0], arguments[1], arguments[2]);
        Warehouse warehouse = new Warehouse();
        try (Consumer<String, String> consumer = new KafkaConsumer<>(
                Warehouse.consumerSettings(arguments[0], arguments[1]),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.subscribe(List.of(arguments[1]));
            for (int seen = 0; seen < SendJob.RECORDS; ) {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
                    warehouse.process(record.value());
                    seen++;
                }
            }
        }
    }
}
