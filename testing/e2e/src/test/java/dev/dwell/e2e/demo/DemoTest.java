package dev.dwell.e2e.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
    @Test
    void explainsTheShopsFaultsWithTraceIdsAndLeavesNoProcessBehind() {
        try (Child demo = Cli.start("demo", "--port", "0", "--duration", "5m")) {
            String url = demo.awaitOutput("Dwell is at (\\S+)").group(1);
            await().atMost(Child.PATIENCE).pollInterval(Duration.ofSeconds(3)).untilAsserted(() -> {
                JsonNode slow = Cli.json("slow", "--server", url, "--service", "shop");
                assertThat(slow.path("groups"))
                        .extracting(group -> group.path("name").asText() + ": "
                                + group.path("cause").asText() + " in "
                                + group.path("culprit").asText())
                        .contains(
                                "POST /orders: lock in com.shop.Stock.reserve",
                                "GET /shipping/{id}: io in com.shop.Shipping.askCarrier",
                                "GET /invoices/{id}: queued in com.shop.Invoices.create",
                                "GET /customers/{id}/orders: io in com.shop.OrderHistory.total");
                assertThat(slow.findValuesAsText("traceId")).allMatch(trace -> trace.matches("[0-9a-f]{32}"));
            });
            JsonNode invoice =
                    Cli.json("slow", "--server", url, "--service", "shop", "--request", "GET /invoices/{id}");
            assertThat(invoice.path("requests"))
                    .filteredOn(request -> request.path("cause").asText().equals("queued"))
                    .isNotEmpty()
                    .allSatisfy(request -> assertThat(request.path("queues"))
                            .filteredOn(queue -> queue.path("pool").asText().equals("invoice-printer-N"))
                            .extracting(queue -> queue.path("task").asText())
                            .containsExactly("a lambda of com.shop.Invoices"));
            assertThat(Cli.json("top", "--server", url, "--service", "shop", "--limit", "0")
                            .findValuesAsText("name"))
                    .contains("com.shop.Recommendations.countInSet");
            JsonNode history = Cli.json("slow", "--server", url, "--service", "shop", "--call", "order_lines");
            assertThat(history.path("requests"))
                    .isNotEmpty()
                    .allMatch(request -> request.path("name").asText().equals("GET /customers/{id}/orders"));
            JsonNode call = Cli.json(
                            "endpoints",
                            "--server",
                            url,
                            "--service",
                            "shop",
                            "--request",
                            "GET /customers/{id}/orders")
                    .at("/endpoints/0/calls/0");
            assertThat(call.path("perRequest").asDouble()).isEqualTo(300);
            assertThat(call.path("caller").asText()).matches("com.shop.OrderHistory.total:\\d+");
            assertThat(Cli.json("diagnose", "--server", url, "--service", "shop")
                            .findValuesAsText("code"))
                    .contains("repeated-call");
            List<ProcessHandle> children =
                    ProcessHandle.of(demo.pid()).orElseThrow().descendants().toList();
            demo.signal("TERM");

            assertThat(demo.finish().orFail().err()).doesNotContain("dwell: ", "Exception", "WARNING");
            assertThat(children).hasSize(2).noneMatch(ProcessHandle::isAlive);
        }
    }

    @Test
    @FullCheck
    void theShopAnswersTheSameWithItsFaultsFixed() {
        List<List<String>> answers = new ArrayList<>();
        for (String fix : List.of("--fix=lock", "--fix=hashset,allocation,downstream,pool,n+1")) {
            try (Child shop = Jvm.on(Jdk.current()).startJar(Product.shopJar(), "--port=0", "--watch-stdin", fix)) {
                String url = shop.awaitOutput("Shop listening on (\\S+)").group(1);
                answers.add(Stream.of(
                                "/products", "/recommendations/7", "/shipping/1", "/invoices/3", "/customers/4/orders")
                        .map(path -> get(url + path))
                        .toList());
                shop.finish().orFail();
            }
        }
        assertThat(answers.get(1)).isEqualTo(answers.get(0)).allMatch(answer -> answer.matches("[\\[{].*"));
    }

    private static String get(String url) {
        try (InputStream answer = URI.create(url).toURL().openStream()) {
            return new String(answer.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @FullCheck
    @ParameterizedTest
    @ValueSource(strings = {"", "lock,allocation,n+1", "hashset,downstream,pool,leak"})
    void theFindingsAreThePlantedFaultsInOrderOfCost(String fixed) {
        Map<String, String> planted = new HashMap<>(Map.of(
                "hashset", "com.shop.Recommendations.countInSet",
                "allocation", "com.shop.Catalog.priceFormat",
                "lock", "com.shop.Stock.reserve",
                "downstream", "com.shop.Shipping.askCarrier",
                "pool", "com.shop.Invoices.create",
                "n+1", "com.shop.OrderHistory.total",
                "leak", "com.shop.Visits.visit"));
        planted.keySet().removeAll(List.of(fixed.split(",")));
        try (Child demo =
                Cli.start(Stream.of("demo", "--port=0", "--duration=6m", fixed.isEmpty() ? "" : "--fix=" + fixed)
                        .filter(word -> !word.isEmpty())
                        .toArray())) {
            String url = demo.awaitOutput("Dwell is at (\\S+)").group(1);
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofSeconds(10))
                    .untilAsserted(() -> {
                        JsonNode findings = Cli.json("diagnose", "--server", url, "--service", "shop")
                                .path("findings");
                        assertThat(findings)
                                .as(findings.toString())
                                .extracting(finding -> finding.at("/frames/0").asText())
                                .containsExactlyInAnyOrderElementsOf(planted.values());
                        assertThat(findings.findValues("cost").stream()
                                        .filter(cost -> !cost.isNull())
                                        .map(cost -> -cost.path("seconds").asDouble())
                                        .toList())
                                .isSorted();
                    });
        }
    }
}
