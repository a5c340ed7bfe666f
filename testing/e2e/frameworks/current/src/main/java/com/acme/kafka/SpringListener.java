package com.acme.kafka;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.FixedBackOff;

/** Fills a topic and listens to it. The arguments are the broker, the topic and a {@code traceparent}. */
@EnableKafka
public class SpringListener {
    private final Warehouse warehouse = new Warehouse();
    private final CountDownLatch unseen = new CountDownLatch(SendJob.RECORDS);

    public static void main(String[] arguments) throws ExecutionException, InterruptedException {
        SendJob.fill(arguments[0], arguments[1], arguments[2]);
        System.setProperty("topic", arguments[1]);
        ConcurrentKafkaListenerContainerFactory<String, String> containers =
                new ConcurrentKafkaListenerContainerFactory<>();
        containers.setConsumerFactory(new DefaultKafkaConsumerFactory<>(
                Warehouse.consumerSettings(arguments[0], arguments[1]),
                new StringDeserializer(),
                new StringDeserializer()));
        containers.setCommonErrorHandler(new DefaultErrorHandler(new FixedBackOff(0, 0)));
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.registerBean(
                    "kafkaListenerContainerFactory", ConcurrentKafkaListenerContainerFactory.class, () -> containers);
            context.register(SpringListener.class);
            context.refresh();
            context.getBean(SpringListener.class).unseen.await();
        }
    }

    @KafkaListener(topics = "${topic}")
    void listen(String value) {
        warehouse.process(value);
        unseen.countDown();
        if (value.equals("broken")) {
            throw new IllegalStateException("broken on purpose");
        }
    }
}
