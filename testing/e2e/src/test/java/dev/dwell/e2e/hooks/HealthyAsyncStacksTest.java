package dev.dwell.e2e.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.dwell.e2e.kit.AsyncStack;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A service's first requests do hold up its loop while they load classes, so these attach to one that has had some. */
class HealthyAsyncStacksTest {
    private static final int TURNS = 50;

    static Stream<AsyncStack> stacks() {
        return Product.fullCheck() ? Stream.of(AsyncStack.values()) : Stream.of(AsyncStack.VERTX);
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void aHealthyServiceHasNoBlockedLoopAndNoStarvedPool(AsyncStack stack, @TempDir Path folder) throws IOException {
        Path out = folder.resolve("out.dwell");
        try (Service service = stack.start(Recorded.plainJvm(Jdk.current()))) {
            sendHealthyRequests(service);
            try (Child record = Cli.start("record", service.process().pid(), "-d", "10m", "-o", out)) {
                record.awaitOutput("Recording ");
                sendHealthyRequests(service);
                service.send("GET /quotes");
                record.signal("TERM");
                record.finish().orFail();
            }
            sendHealthyRequests(service);
            assertThat(service.process().finish().orFail().err()).doesNotContain("dwell: ");
        }
        Recorded recorded = new Recorded(out);

        assertThat(recorded.counts())
                .containsOnly(
                        entry("GET /prices", 2L * TURNS), entry("GET /taxes", 2L * TURNS), entry("GET /quotes", 1L));
        assertThat(recorded.findings())
                .noneSatisfy(finding ->
                        assertThat(finding.path("code").asText()).isIn("event-loop-blocked", "pool-starved"));
    }

    private static void sendHealthyRequests(Service service) {
        new OrderTraffic(service, true).compute(TURNS, 10_000);
    }
}
