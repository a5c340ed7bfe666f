package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.Recorded.assertText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.localcluster.Kafka;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Five records through a real broker. */
class KafkaTest {
    private static final String TRACE = "1".repeat(32);

    @TempDir
    static Path brokerFiles;

    private static Kafka broker;

    @TempDir
    Path out;

    @BeforeAll
    static void startTheBroker() throws IOException, InterruptedException {
        broker = new Kafka(brokerFiles);
        broker.start();
    }

    @AfterAll
    static void stopTheBroker() {
        broker.close();
    }

    @ParameterizedTest
    @MethodSource(Libraries.VERSIONS)
    void eachRecordOfAPollLoopIsARequest(Libraries libraries) throws IOException {
        assertThat(run(libraries, "PollLoop", "orders-" + libraries).errors()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource(Libraries.VERSIONS)
    void eachRecordOfASpringListenerIsARequestThatCanFail(Libraries libraries) throws IOException {
        String topic = "invoices-" + libraries;

        assertThat(run(libraries, "SpringListener", topic).errors()).containsOnly(entry("process " + topic, 1L));
    }

    private Recorded run(Libraries libraries, String main, String topic) throws IOException {
        Jvm jvm = libraries.addTo(Recorded.jvm(libraries.jdk(), out, "request.methods=com.acme.kafka.SendJob.run"));
        try (Child program =
                jvm.start("com.acme.kafka." + main, broker.address(), topic, Recorded.traceparent(TRACE))) {
            Recorded recorded = Recorded.atExit(program, out);

            assertThat(recorded.counts()).containsOnly(entry("SendJob.run", 1L), entry("process " + topic, 5L));
            assertThat(recorded.calls("SendJob.run")).isEqualTo(Map.of("kafka send " + topic, 5L));
            assertThat(recorded.calls("process " + topic))
                    .isEqualTo(Map.of("sql select amount from stock where item = ?", 5L));
            JsonNode slow = recorded.traced(TRACE);
            assertText(slow, "finished").isEqualTo("true");
            assertText(slow, "culprit").isEqualTo("com.acme.store.Stock.recount");
            assertThat(recorded.bytes()).contains(topic).doesNotContain("-secret");
            return recorded;
        }
    }
}
