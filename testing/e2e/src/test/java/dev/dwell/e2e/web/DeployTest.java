package dev.dwell.e2e.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Server;
import dev.dwell.e2e.server.Checkout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Version 2 of a service adds a call of 110 ms to 4% of its payments. The agents have their default settings. */
class DeployTest {
    @TempDir
    static Path folder;

    private static Server server;

    @BeforeAll
    static void runBothVersions() throws IOException {
        server = Server.start(folder.resolve("data"));
        HttpServer partner = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        partner.setExecutor(Executors.newCachedThreadPool());
        partner.createContext("/", exchange -> {
            Work.sleep(110);
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        partner.start();
        try (Child first = start("1.9", "plain");
                Child second = start(
                        "1.10",
                        "screen",
                        "http://127.0.0.1:" + partner.getAddress().getPort() + "/screen")) {
            // The first batch of each is its warm-up.
            await().atMost(Child.PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> requests("1.10") >= 1000
                            && server
                                    .api("agents")
                                    .findValuesAsText("dwell_agent_export_latency_seconds_count")
                                    .stream()
                                    .allMatch(count -> Double.parseDouble(count) >= 1));
            first.finish().orFail();
            second.finish().orFail();
        } finally {
            partner.stop(0);
        }
    }

    private static long requests(String version) {
        return server
                .api("endpoints?costs=false&service=checkout&label=version%3D" + version)
                .findValues("count")
                .stream()
                .mapToLong(JsonNode::asLong)
                .sum();
    }

    /** The version is in the jar's manifest alone. */
    private static Child start(String version, Object... arguments) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", Checkout.class.getName());
        manifest.getMainAttributes()
                .putValue(
                        "Class-Path", Product.locationOf(Checkout.class).toUri().toString());
        manifest.getMainAttributes().putValue("Implementation-Version", version);
        Path jar = Files.createDirectories(folder.resolve(version)).resolve("checkout.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        Child child = Jvm.on(Jdk.current())
                .agent(
                        "server=" + server.url(),
                        "file=" + folder.resolve("files/" + version),
                        "app.packages=dev.dwell.e2e.server")
                .startJar(jar, arguments);
        child.awaitOutput("ready");
        return child;
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static void assertNamesTheCall(JsonNode answer) {
        assertThat(answer.path("findings"))
                .as(answer.toString())
                .filteredOn(finding -> finding.path("code").asText().equals("regression")
                        && !finding.path("severity").asText().equals("low"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.path("headline").asText())
                        .contains(
                                "GET /pay",
                                "since version 1.10",
                                "the new call",
                                "/screen",
                                "Checkout.screenForFraud:"));
    }

    @Test
    void theFindingsSayItUnasked() {
        assertNamesTheCall(server.api("findings?service=checkout"));
        assertNamesTheCall(Cli.json("diagnose", folder.resolve("files")));
        await().atMost(Child.PATIENCE)
                .untilAsserted(
                        () -> assertThat(server.get("/metrics").body())
                                .containsPattern(
                                        "dwell_finding\\{code=\"regression\",service=\"checkout\",severity=\"(high|medium)\"} 1"));
    }

    @Test
    void compareGivesTheFiguresFromAServerAndFromFiles() {
        for (JsonNode comparison : List.of(
                Cli.json("compare", "--server", server.url(), "--service", "checkout"),
                Cli.json("compare", folder.resolve("files")))) {
            assertNamesTheCall(comparison);
            assertThat(comparison.at("/before/version").asText()).isEqualTo("1.9");
            JsonNode pay = comparison.at("/endpoints/0");
            assertThat(pay.at("/callsPerRequest/before").asDouble()).isZero();
            assertThat(pay.at("/callsPerRequest/after").asDouble()).isBetween(0.035, 0.045);
            assertThat(pay.at("/p99Ms/after").asDouble()).isGreaterThan(110);
            assertThat(pay.at("/tail/causes").findValuesAsText("culprit"))
                    .contains(Checkout.class.getName() + ".screenForFraud");
        }
        assertThat(Cli.run("compare", folder.resolve("files"), "--label", "version=1.9", "--base-label", "version=1.10")
                        .orFail()
                        .out())
                .contains("Version 1.9 against 1.10", "call `GET 127.0.0.1")
                .doesNotContain("the new call");
        assertThat(Cli.run("compare", folder.resolve("files/1.9")).err())
                .contains("no earlier version to compare with");
    }

    @Test
    void theScreensMarkTheDeployAndExplainIt() {
        try (Page page = new Page()) {
            page.open(server.url());
            page.click(".findings a", "Open GET /pay");
            page.shows("#endpoint-calls", "/screen", "Checkout.screenForFraud:");
            page.shows(".deploy", "version 1.10");
            page.open(server.url() + "/profile?service=checkout");
            page.shows(".deploy", "version 1.10");
            page.click("nav a", "Compare");
            page.shows(".findings", "Regression in GET /pay");
            page.click("#endpoint-changes a", "GET /pay");
            page.shows("#call-changes", "/screen", "Checkout.screenForFraud");
            page.shows("#new-in-tail", "screenForFraud");
            page.isSound();
        }
    }
}
