package dev.dwell.e2e.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Programs;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Server;
import dev.dwell.e2e.server.Checkout;
import dev.dwell.protocol.v1.ResourceUsage;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The files in deploy/, on real programs: a server with tokens behind nginx, an agent as in the pod, and Prometheus. */
class TeamServerTest {
    @TempDir
    static Path folder;

    private static final Path DEPLOY = Product.root().resolve("deploy");
    private static final Deque<AutoCloseable> RUNNING = new ArrayDeque<>();
    private static Server server;
    private static Child application;
    private static String url;

    @BeforeAll
    static void start() throws IOException {
        assumeTrue(Programs.onPath("nginx").isPresent(), "nginx is not installed");
        Path tokens = Files.writeString(folder.resolve("tokens"), "agents ingest\nreaders read\nboth\nboss admin\n");
        server = Server.start(folder.resolve("data"), "--token-file", tokens);
        RUNNING.push(server);
        int port = Server.freePort();
        url = "http://127.0.0.1:" + port + "/dwell";
        String temporary = Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
                .map(kind -> kind + "_temp_path " + folder.resolve(kind) + ";")
                .collect(Collectors.joining());
        Path configuration = Files.writeString(
                folder.resolve("nginx.conf"),
                "daemon off; master_process off; pid " + folder.resolve("pid") + "; events {} http { access_log off; "
                        + temporary + " server { listen 127.0.0.1:" + port + ";\n"
                        + Files.readString(DEPLOY.resolve("nginx.conf")).replace(":4141", ":" + server.port())
                        + " location / { proxy_pass " + server.url() + "; } } }");
        RUNNING.push(Child.start(
                Programs.untilInputEnds("TERM", List.of("nginx", "-e", "stderr", "-c", configuration.toString()))));
        await().atMost(Child.PATIENCE)
                .ignoreExceptions()
                .until(() -> send("GET", url + "/healthz", "").statusCode() == 200);
        application = startAsInThePod(url, "shop");
    }

    /** With the variables of the Kubernetes example, and what the cluster would put in them. */
    private static Child startAsInThePod(String server, String service, String... options) throws IOException {
        ProcessBuilder pod = new ProcessBuilder(Jvm.on(Jdk.current())
                .options("-Ddwell.upload.interval=1s")
                .options(options)
                .command(Checkout.class, "plain"));
        Path shared = Files.createDirectories(folder.resolve(service));
        Files.copy(Product.launcher().resolveSibling("../dwell-agent.jar"), shared.resolve("dwell-agent.jar"));
        Pattern.compile("\\{name: (\\w+), value: \"?([^\"}]+)")
                .matcher(Files.readString(DEPLOY.resolve("kubernetes/application.yaml")))
                .results()
                .forEach(variable -> pod.environment()
                        .put(
                                variable.group(1),
                                variable.group(2)
                                        .replaceFirst("(?<!/)/dwell", shared.toString())
                                        .replace("$(APP_VERSION)", "1.4.0")
                                        .replace("$(POD_NAMESPACE)", "prod")
                                        .replace("$(NODE_NAME)", "node-1")));
        pod.environment()
                .putAll(Map.of(
                        "DWELL_SERVER",
                        server,
                        "DWELL_TOKEN",
                        "agents",
                        "DWELL_SERVICE",
                        service,
                        "POD_NAME",
                        service + "-abc"));
        Child child = Child.start(pod);
        RUNNING.push(child);
        await().atMost(Child.PATIENCE)
                .untilAsserted(() -> assertThat(
                                api("endpoints?costs=false&service=" + service).toString())
                        .as(child::toString)
                        .contains("GET /pay"));
        return child;
    }

    @AfterAll
    static void stop() throws Exception {
        while (!RUNNING.isEmpty()) {
            RUNNING.pop().close();
        }
    }

    private static HttpResponse<String> send(String method, String address, String token)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Authorization", "Bearer " + token)
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static JsonNode api(String route) throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(send("GET", url + "/api/v1/" + route, "readers").body());
    }

    private static Result set(String token, String service, String... arguments) {
        ProcessBuilder command =
                new ProcessBuilder(Product.launcher().toString(), "set", "--server", url, "--service", service);
        command.command().addAll(List.of(arguments));
        command.environment().put("DWELL_TOKEN", token);
        try (Child child = Child.start(command)) {
            return child.finish();
        }
    }

    @Test
    void theAgentSendsThroughTheProxyWithItsPodsLabels() throws Exception {
        JsonNode agent = api("agents?service=shop").at("/agents/0");
        assertThat(agent.path("pod").asText()).isEqualTo("shop-abc");
        assertThat(agent.path("labels").toString())
                .contains("\"version\":\"1.4.0\"", "\"namespace\":\"prod\"", "\"host\":\"node-1\"");
        assertThat(application.err()).doesNotContain("Cannot send", "Exception");
    }

    @Test
    void settingsReachTheAgentAreLoggedAndLapse() throws Exception {
        assertThat(set("both", "shop", "events=cpu,wall").err()).contains("403", "role admin");
        assertThat(set("boss", "shop", "file=/tmp/x").err()).contains("only events, cpu.interval and slow.threshold");
        assertThat(api("slow-requests?service=shop&tail=false&request=GET%20/pay")
                        .findValues("thresholdMs"))
                .noneMatch(threshold -> threshold.asDouble() == 15);

        assertThat(set("boss", "shop", "events=cpu,wall", "slow.threshold=15ms", "cpu.interval=20ms", "--for", "10m")
                        .orFail()
                        .out())
                .contains("are asked for");
        await().atMost(Child.PATIENCE).untilAsserted(() -> {
            assertThat(api("top?service=shop&type=wall").path("samples").asLong())
                    .isPositive();
            assertThat(api("slow-requests?service=shop&tail=false").findValues("thresholdMs"))
                    .anyMatch(threshold -> threshold.asDouble() == 15);
            assertThat(api("agents?service=shop").at("/agents/0/cpuIntervalMs").asDouble())
                    .isEqualTo(20);
        });
        assertThat(server.process().err())
                .containsPattern("Settings of the service shop until .* set by the token \\w{8} at")
                .doesNotContain("boss");

        set("boss", "shop", "events=cpu,wall", "--for", "1s").orFail();
        application.awaitOutput("this JVM's own are in force again");
        await().atMost(Child.PATIENCE).untilAsserted(() -> {
            assertThat(api("services?service=shop&from=now-2s")
                            .at("/services/0/types")
                            .toString())
                    .isEqualTo("[\"cpu\",\"alloc\",\"lock\"]");
            assertThat(api("agents?service=shop").at("/agents/0/cpuIntervalMs").asDouble())
                    .isEqualTo(10);
        });
    }

    /** This one's proxy has no path prefix, so it tries gRPC first. */
    @Test
    @FullCheck
    void anAgentMayRefuseSettings() throws Exception {
        set("boss", "locked", "events=cpu,wall").orFail();
        try (Child locked = startAsInThePod(url.replace("/dwell", ""), "locked", "-Ddwell.remote=false")) {
            await().atMost(Child.PATIENCE)
                    .untilAsserted(() -> assertThat(api("agents?service=locked").findValuesAsText("code"))
                            .contains("remote-refused"));
            assertThat(locked.err())
                    .contains("Refusing the server's settings: dwell.remote is false")
                    .doesNotContain("Cannot send");
            assertThat(api("top?service=locked&type=wall").path("samples").asLong())
                    .isZero();
        }
        set("boss", "locked", "--clear").orFail();
    }

    @Test
    void theWebAppWorksUnderThePrefix() throws Exception {
        try (Page page = new Page()) {
            page.open(url + "/slow/no:1");
            page.type("#token", "boss", Keys.ENTER);
            page.shows(".failure", "no slow request has the id no:1");
            page.consoleErrors();
            page.click("nav a", "Agents");
            page.shows("#agents", "shop-abc");
            assertThat(page.address()).startsWith(url + "/agents");
            page.type("select[name=service]", "shop");
            page.type("input[name='slow.threshold']", "2s", Keys.ENTER);
            page.shows("#settings", "slow.threshold=2s");
            page.click("#settings button", "End now");
            page.shows("main", "Every agent uses its own settings");
            page.click("#agents a", "shop-abc");
            page.showsFlameGraph();
            page.isSound();
            page.click("header button", "Sign out");
            page.shows("h1", "Sign in");
        }
    }

    @Test
    void prometheusReadsTheMetricsAndItsRulesHold() throws Exception {
        assumeTrue(Programs.onPath("prometheus").isPresent(), "prometheus is not installed");
        try (Child test = Child.start(List.of(
                "promtool",
                "test",
                "rules",
                DEPLOY.resolve("prometheus/alerts-test.yml").toString()))) {
            test.finish().orFail();
        }
        Files.copy(DEPLOY.resolve("prometheus/alerts.yml"), folder.resolve("alerts.yml"));
        Path configuration = Files.writeString(
                folder.resolve("prometheus.yml"),
                "global: {evaluation_interval: 1s}\n"
                        + Files.readString(DEPLOY.resolve("prometheus/prometheus.yml"))
                                .replace(":4141", ":" + server.port())
                                .replace("30s", "5s")
                                .replaceFirst("# authorization: .*", "authorization: {credentials: readers}"));
        TestClient agent = new TestClient(server.url(), "agents");
        TestBatch stuck = new TestBatch("stuck", "stuck-1", 1, System.currentTimeMillis() - 20_000)
                .requests("GET /a", 7)
                .with(batch -> batch.setResources(ResourceUsage.newBuilder()
                        .setDurationNanos(10_000_000_000L)
                        .putLevels("fd.open", 99)
                        .putLevels("fd.limit", 100)));
        agent.push(stuck.bytes());
        agent.push(stuck.bytes());

        String address = "127.0.0.1:" + Server.freePort();
        RUNNING.push(Child.start(Programs.untilInputEnds(
                "TERM",
                List.of(
                        "prometheus",
                        "--config.file=" + configuration,
                        "--storage.tsdb.path=" + folder.resolve("tsdb"),
                        "--web.listen-address=" + address))));
        await().atMost(Child.PATIENCE).ignoreExceptions().untilAsserted(() -> {
            assertThat(send(
                                    "GET",
                                    "http://" + address
                                            + "/api/v1/query?query=dwell_request_duration_seconds_count%7Bservice=%22stuck%22%7D",
                                    "")
                            .body())
                    .contains("GET /a", "\"7\"]");
            assertThat(send("GET", "http://" + address + "/api/v1/alerts", "").body())
                    .contains("DwellHighFinding", "stuck is held back by file-descriptors-saturated");
        });
    }
}
