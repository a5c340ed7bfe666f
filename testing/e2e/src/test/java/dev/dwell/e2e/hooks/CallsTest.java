package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.Recorded.assertText;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Redis;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls through each client library, from jobs that a wildcard in {@code dwell.request.methods} makes requests. */
class CallsTest {
    @TempDir
    Path out;

    @ParameterizedTest
    @MethodSource(Libraries.VERSIONS)
    void httpCallsHaveTheirHostTemplatedPathAndErrors(Libraries libraries) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 16);
        server.createContext("/orders/", exchange -> {
            Work.sleep(100);
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.createContext("/busy", exchange -> {
            exchange.sendResponseHeaders(502, -1);
            exchange.close();
        });
        server.createContext("/hang-up", exchange -> exchange.close());
        server.start();
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        try (Child program = start(
                libraries,
                "HttpJobs",
                url + "/orders/17?key=query-secret",
                url + "/orders/18",
                url + "/busy",
                url + "/hang-up")) {
            Recorded recorded = Recorded.atExit(program, out);

            assertThat(program.out().lines()).hasSize(5).containsOnly("statuses 200 200 502 -1");
            for (JsonNode job : jobs(recorded, "UrlConnection", "Send", "SendAsync", "Apache", "OkHttp")) {
                assertCalls(
                        job,
                        Map.of(
                                "http GET 127.0.0.1/orders/{id}",
                                2L,
                                "http GET 127.0.0.1/busy",
                                1L,
                                "http GET 127.0.0.1/hang-up",
                                1L),
                        "http GET 127.0.0.1/busy",
                        "http GET 127.0.0.1/hang-up");
                assertThat(Recorded.calls(job, "totalMs").get("http GET 127.0.0.1/orders/{id}"))
                        .as("%s", job)
                        .isGreaterThanOrEqualTo(200);
            }
            assertThat(recorded.bytes()).contains("127.0.0.1/busy").doesNotContain("-secret");
        } finally {
            server.stop(0);
        }
    }

    @ParameterizedTest
    @MethodSource(Libraries.VERSIONS)
    void redisCallsHaveOnlyTheirCommand(Libraries libraries) throws IOException {
        Installed.redis();
        try (Redis redis = new Redis();
                Child program = start(libraries, "RedisJobs", redis.port())) {
            Recorded recorded = Recorded.atExit(program, out);

            for (JsonNode job : jobs(recorded, "Jedis", "Lettuce")) {
                assertCalls(
                        job,
                        Map.of("redis SET", 1L, "redis GET", 3L, "redis INCR", 1L, "redis BLPOP", 1L),
                        "redis INCR");
                assertThat(Recorded.calls(job, "totalMs").get("redis BLPOP"))
                        .as("%s", job)
                        .isGreaterThan(390);
            }
            assertThat(recorded.bytes()).contains("BLPOP").doesNotContain("-secret");
        }
    }

    @ParameterizedTest
    @MethodSource(Libraries.VERSIONS)
    void statementsOnH2CountOnceThroughAnyPool(Libraries libraries) throws IOException {
        assertStatements(libraries, "jdbc:h2:mem:parcels");
    }

    @ParameterizedTest
    @MethodSource(Libraries.VERSIONS)
    void statementsOnPostgresCountOnceThroughAnyPool(Libraries libraries) throws IOException {
        Installed.postgres();
        try (Postgres database = new Postgres()) {
            assertStatements(libraries, database.jdbcUrl() + "?user=postgres");
        }
    }

    private void assertStatements(Libraries libraries, String url) throws IOException {
        String failing = "sql select weight from nowhere where label = ?";
        Map<String, Long> statements = Map.of(
                "sql update parcels set label = ? where weight = ?",
                1L,
                "sql select weight from parcels where weight in (?)",
                2L,
                "sql insert into parcels values (?, ?)",
                1L,
                "sql select label from parcels where weight = ?",
                3L,
                "sql delete from parcels where weight = ?",
                1L,
                "sql commit",
                1L,
                failing,
                1L,
                "sql rollback",
                1L);
        try (Child program = start(libraries, "JdbcJobs", url)) {
            Recorded recorded = Recorded.atExit(program, out);

            List<JsonNode> jobs = jobs(recorded, "Driver", "Hikari", "Dbcp");
            assertCalls(jobs.get(0), statements, failing);
            assertCalls(jobs.get(1), with(statements, "connection HikariDataSource"), failing);
            assertCalls(jobs.get(2), with(statements, "connection BasicDataSource"), failing);
            assertThat(jobs.stream().flatMap(job -> job.path("calls").valueStream()))
                    .filteredOn(call -> call.path("kind").asText().equals("sql"))
                    .allSatisfy(call -> assertText(call, "caller").startsWith("com.acme.jobs.JdbcJobs.ship:"));
            assertThat(recorded.bytes()).contains("update parcels").doesNotContain("-secret", "987654321");
        }
    }

    private static Map<String, Long> with(Map<String, Long> calls, String another) {
        Map<String, Long> all = new HashMap<>(calls);
        all.put(another, 1L);
        return all;
    }

    private Child start(Libraries libraries, String program, Object... arguments) throws IOException {
        Jvm jvm = Recorded.jvm(libraries.jdk(), out, "request.methods=com.acme.jobs.*Job.run", "slow.threshold=1ms");
        return libraries.addTo(jvm).start("com.acme.jobs." + program, arguments);
    }

    /** The one run of each of these jobs, which are all that ran. */
    private static List<JsonNode> jobs(Recorded recorded, String... names) {
        List<String> requests =
                List.of(names).stream().map(name -> name + "Job.run").toList();
        assertThat(recorded.counts())
                .containsOnlyKeys(requests)
                .allSatisfy((name, count) -> assertThat(count).isOne());
        assertThat(recorded.errors()).isEmpty();
        return requests.stream().map(recorded::only).toList();
    }

    private static void assertCalls(JsonNode job, Map<String, Long> counts, String... failing) {
        assertThat(Recorded.calls(job, "count")).as("%s", job).isEqualTo(counts);
        assertThat(Recorded.calls(job, "errors")).as("%s", job).containsOnlyKeys(failing);
        assertText(job.at("/calls/0"), "caller").matches("com\\.acme\\.jobs\\..+:\\d+");
    }
}
