package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.Recorded.assertText;
import static dev.dwell.e2e.hooks.Recorded.traceparent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.AsyncStack;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls that hold no thread, made by a WebFlux service. */
class ReactiveCallsTest {
    private static final String LOOK = "sql select amount from stock where item = ?";
    private static final String POOL = "connection ConnectionPool";
    private static final String SLOW = "1".repeat(32);
    private static final String OTHER_SLOW = "2".repeat(32);
    private static final String FAILED = "3".repeat(32);

    @TempDir
    Path out;

    static Stream<AsyncStack> stacks() {
        return Product.fullCheck()
                ? Stream.of(AsyncStack.WEBFLUX, AsyncStack.PREVIOUS_WEBFLUX)
                : Stream.of(AsyncStack.WEBFLUX);
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void httpCallsAreCountedAndExplainTheirRequests(AsyncStack stack) throws IOException {
        Map<String, String> traces = Map.of("web-client", SLOW, "jdk-client", OTHER_SLOW);
        HttpServer supplier = startSupplier();
        Recorded recorded;
        try (Service service = stack.start(Recorded.jvm(Jdk.newest(), out))) {
            traces.forEach((client, trace) -> {
                String request = "GET /suppliers/" + client + "?port="
                        + supplier.getAddress().getPort();
                // At once, so that connections pass from one request to another.
                Stream.generate(() -> service.begin(request + "&path=/orders/17&times=5"))
                        .limit(8)
                        .toList()
                        .forEach(CompletableFuture::join);
                service.send(request + "&path=/late&times=2", "traceparent", traceparent(trace));
            });
            recorded = Recorded.atExit(service.process(), out);
        } finally {
            supplier.stop(0);
        }

        traces.forEach((client, trace) -> {
            assertThat(recorded.calls("GET /suppliers/" + client))
                    .as(client)
                    .containsOnly(entry("http GET 127.0.0.1/orders/{id}", 40L), entry("http GET 127.0.0.1/late", 2L));
            JsonNode slow = recorded.tracedInDetail(trace);
            assertText(slow, "cause").isEqualTo("io");
            assertThat(Recorded.calls(slow, "errors")).containsOnly(entry("http GET 127.0.0.1/late", 2L));
            assertThat(slow.at("/calls/0/totalMs").asDouble())
                    .isBetween(800.0, slow.path("durationMs").asDouble());
        });
        assertThat(recorded.bytes()).doesNotContain("-secret");
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void r2dbcCallsAreThoseInTheDatabasesLog(AsyncStack stack) throws IOException {
        Installed.postgres();
        Recorded recorded;
        String log;
        try (Postgres database = new Postgres("log_statement=all")) {
            database.run("create user orders superuser;"
                    + " create table stock as select item, 100 as amount from generate_series(1, 10) item");
            try (Service service =
                    stack.start(Recorded.jvm(Jdk.newest(), out), "--database=" + database.r2dbcUrl("orders"))) {
                useTheStock(service, database);
                recorded = Recorded.atExit(service.process(), out);
            }
            log = database.log();
        }

        assertThat(recorded.calls("GET /stock")).contains(entry(LOOK, 42L), entry(POOL, 10L));
        Map<String, Long> counted = new TreeMap<>();
        for (String name : List.of("GET /stock", "POST /stock/sale", "GET /stock/audit", "GET /stock/lost")) {
            recorded.calls(name).forEach((call, count) -> counted.merge(call, count, Long::sum));
        }
        counted.remove(POOL);
        assertThat(counted).hasSize(7).isEqualTo(statementsIn(log));

        JsonNode audit = recorded.tracedInDetail(SLOW);
        assertText(audit, "cause").isEqualTo("io");
        assertText(audit.at("/calls/0"), "name").isEqualTo("select pg_sleep(?)");
        assertThat(audit.at("/calls/0/totalMs").asDouble()).isGreaterThanOrEqualTo(2000);
        JsonNode starved = recorded.tracedInDetail(OTHER_SLOW).at("/calls/0");
        assertThat(Recorded.key(starved)).isEqualTo(POOL);
        assertText(starved, "pattern").isEqualTo("pool");
        assertThat(Recorded.calls(recorded.tracedInDetail(FAILED), "errors"))
                .containsOnly(entry("sql select amount from lost", 1L));
    }

    private static void useTheStock(Service service, Postgres database) {
        service.send("GET /stock?items=1");
        // At once, so that the pool's one connection passes from one request to another.
        Stream.generate(() -> List.of(service.begin("GET /stock?items=5"), service.begin("POST /stock/sale")))
                .limit(8)
                .flatMap(List::stream)
                .toList()
                .forEach(answer -> assertThat(answer.join().statusCode()).isEqualTo(200));
        CompletableFuture<?> audit = service.begin("GET /stock/audit", "traceparent", traceparent(SLOW));
        await().atMost(Child.PATIENCE).until(() -> database.log().contains("pg_sleep($1)"));
        service.send("GET /stock?items=1", "traceparent", traceparent(OTHER_SLOW));
        audit.join();
        service.expect(500, "GET /stock/lost", "traceparent", traceparent(FAILED));
    }

    /** With the two that the driver sends as it connects. */
    private static Map<String, Long> statementsIn(String log) {
        Map<String, Long> logged = new TreeMap<>();
        Pattern.compile("(?m)^orders LOG:  (?:execute [^:]+|statement): (?!BEGIN)(.*)$")
                .matcher(log)
                .results()
                .map(match -> match.group(1).replace("COMMIT", "commit").replaceAll("\\$?\\d[\\d.]*|'.*'", "?"))
                .forEach(statement -> logged.merge("sql " + statement, 1L, Long::sum));
        return logged;
    }

    private static HttpServer startSupplier() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 64);
        server.createContext("/", exchange -> {
            boolean late = exchange.getRequestURI().getPath().equals("/late");
            Work.sleep(late ? 400 : 0);
            exchange.sendResponseHeaders(late ? 503 : 200, 1);
            exchange.getResponseBody().write('1');
            exchange.close();
        });
        server.start();
        return server;
    }
}
