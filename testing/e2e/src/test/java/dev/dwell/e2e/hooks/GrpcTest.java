package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.Recorded.assertText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GrpcTest {
    private static final String LOOK = "sql select amount from stock where item = ?";
    private static final String TRACE = "1".repeat(32);

    @ParameterizedTest
    @MethodSource(Libraries.VERSIONS)
    void eachCallIsARequestOnTheServerAndACallOnTheClient(Libraries libraries, @TempDir Path out) throws IOException {
        Jvm jvm = Recorded.jvm(libraries.jdk(), out, "request.methods=com.acme.grpc.StockJob.run");
        try (Child program = libraries.addTo(jvm).start("com.acme.grpc.StockJob", Recorded.traceparent(TRACE))) {
            Recorded recorded = Recorded.atExit(program, out);

            assertThat(program.out().lines()).containsExactly("NOT_FOUND", "UNAVAILABLE", "UNKNOWN");
            assertThat(recorded.counts())
                    .containsOnly(
                            entry("StockJob.run", 1L),
                            entry("acme.Stock/Look", 2L),
                            entry("acme.Stock/Watch", 1L),
                            entry("acme.Stock/Find", 1L),
                            entry("acme.Stock/Reserve", 1L),
                            entry("acme.Stock/Break", 1L),
                            entry("acme.Stock/Recount", 1L));
            assertThat(recorded.errors()).containsOnly(entry("acme.Stock/Reserve", 1L), entry("acme.Stock/Break", 1L));
            assertThat(recorded.calls("acme.Stock/Look")).isEqualTo(Map.of(LOOK, 2L));
            assertThat(recorded.calls("acme.Stock/Watch")).isEqualTo(Map.of(LOOK, 3L));
            JsonNode served = recorded.traced(TRACE);
            assertText(served, "name").isEqualTo("acme.Stock/Recount");
            assertText(served, "status").isEqualTo("OK");
            assertText(served, "culprit").isEqualTo("com.acme.store.Stock.recount");

            JsonNode job = recorded.only("StockJob.run");
            assertThat(Recorded.calls(job, "count"))
                    .containsOnly(
                            entry("grpc acme.Stock/Look", 2L),
                            entry("grpc acme.Stock/Watch", 1L),
                            entry("grpc acme.Stock/Find", 1L),
                            entry("grpc acme.Stock/Reserve", 1L),
                            entry("grpc acme.Stock/Break", 1L),
                            entry("grpc acme.Stock/Recount", 1L));
            assertThat(Recorded.calls(job, "errors"))
                    .containsOnlyKeys("grpc acme.Stock/Find", "grpc acme.Stock/Reserve", "grpc acme.Stock/Break");
            assertThat(Recorded.calls(job, "totalMs").get("grpc acme.Stock/Recount"))
                    .isGreaterThanOrEqualTo(400);
            assertThat(recorded.bytes()).contains("acme.Stock/Look").doesNotContain("-secret");
        }
    }
}
