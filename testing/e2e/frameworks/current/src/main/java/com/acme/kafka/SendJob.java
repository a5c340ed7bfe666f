package com.acme.kafka;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Makes a topic, and sends it three quick records, one that breaks its consumer, and a slow one with a trace. */
final class SendJob {
    static final int RECORDS = 5;

    private SendJob() {}

    static void fill(String broker, String topic, String traceparent) throws ExecutionException, InterruptedException {
        Map<String, Object> settings = Map.of("bootstrap.servers", broker);
        try (Admin admin = Admin.create(settings)) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        }
        try (Producer<String, String> producer =
                new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            run(producer, topic, traceparent);
        }
    }

    private static void run(Producer<String, String> producer, String topic, String traceparent)
            throws ExecutionException, InterruptedException {
        for (String value : List.of("value-secret", "value-secret", "value-secret", "broken")) {
            producer.send(new ProducerRecord<>(topic, "key-secret", value)).get();
        }
        ProducerRecord<String, String> slow = new ProducerRecord<>(topic, "recount");
        slow.headers().add("traceparent", traceparent.getBytes(StandardCharsets.US_ASCII));
        producer.send(slow, (sent, failure) -> {}).get();
    }
}
