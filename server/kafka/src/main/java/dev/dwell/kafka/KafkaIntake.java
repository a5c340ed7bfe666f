package dev.dwell.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.BadInputException;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.ingest.Intake;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** Takes a batch as durable once every in-sync replica of its partition has it. */
public final class KafkaIntake implements Intake {
    private final Topics topics;
    private final Producer<byte[], byte[]> producer;

    public KafkaIntake(Topics topics) {
        this.topics = topics;
        producer = topics.producer();
    }

    @Override
    public CompletableFuture<Boolean> accept(Batch batch) {
        return accept(batch, batch.toByteArray());
    }

    @Override
    public CompletableFuture<Boolean> accept(Batch batch, byte[] encoded) {
        CompletableFuture<Boolean> duplicate = new CompletableFuture<>();
        // By instance, so that one worker sees a JVM's stacks again and again, and need not write them each time.
        var record = new ProducerRecord<>(topics.batches(), batch.getInstance().getBytes(UTF_8), encoded);
        try {
            var unused = producer.send(record, (stored, error) -> {
                if (error == null) {
                    duplicate.complete(false);
                } else if (error instanceof RecordTooLargeException) {
                    duplicate.completeExceptionally(new BadInputException("the batch is larger than the topic "
                            + topics.batches() + " allows; raise its max.message.bytes"));
                } else {
                    duplicate.completeExceptionally(topics.failure(error));
                }
            });
        } catch (KafkaException e) {
            throw topics.failure(e);
        }
        return duplicate;
    }

    @Override
    public void check() {
        topics.check();
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(10));
    }
}
