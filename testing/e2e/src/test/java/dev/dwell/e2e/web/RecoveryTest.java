package dev.dwell.e2e.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.files.MadeRecording;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.interactions.Actions;

/** The app behind a proxy that can fail, on a recording of 2,101 slow requests that all began at once. */
class RecoveryTest {
    private static Page page;
    private static Server server;
    private static HttpServer proxy;
    private static String url;

    /** Requests whose path has this are refused, or with {@link #hangs} never answered. */
    private static volatile String failing = "nothing";

    private static volatile boolean hangs;

    /** The panels around an endpoint's chart are answered once this is done. */
    private static volatile CompletableFuture<Void> otherPanels = CompletableFuture.completedFuture(null);

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        page = new Page();
        server = Server.start(folder.resolve("data"));
        MadeRecording made = new MadeRecording();
        IntStream.range(0, 2100).forEach(n -> made.request("GET /usual", "select 1", 1, 600));
        Cli.run(
                        "upload",
                        made.request("GET /longest", "select 2", 1, 6000).write(folder.resolve("made.dwell")),
                        "--server",
                        server.url(),
                        "--service",
                        "made")
                .orFail();
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.setExecutor(Executors.newCachedThreadPool());
        proxy.createContext("/", exchange -> {
            if (exchange.getRequestURI().getPath().matches("/api/v1/(findings|flame|slow-requests)")) {
                otherPanels.join();
            }
            if (!exchange.getRequestURI().getPath().contains(failing)) {
                HttpResponse<String> answer =
                        server.get(exchange.getRequestURI().toString());
                answer.headers()
                        .firstValue("content-type")
                        .ifPresent(type -> exchange.getResponseHeaders().set("content-type", type));
                exchange.sendResponseHeaders(answer.statusCode(), 0);
                exchange.getResponseBody()
                        .write(answer.body()
                                .replace("\"tokens\":false", "\"tokens\":true")
                                .getBytes(UTF_8));
                exchange.close();
            } else if (!hangs) {
                exchange.sendResponseHeaders(503, -1);
                exchange.close();
            }
        });
        proxy.start();
        url = "http://127.0.0.1:" + proxy.getAddress().getPort();
    }

    @AfterEach
    void mend() {
        failing = "nothing";
        hangs = false;
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(page).ifPresent(Page::close);
        Optional.ofNullable(proxy).ifPresent(running -> running.stop(0));
        Optional.ofNullable(server).ifPresent(Server::close);
    }

    @Test
    void aFixedRangeRecoversFromAFailedStart() {
        failing = "config";
        page.open(url + "/endpoints?service=made&from=1&to=" + System.currentTimeMillis());
        page.shows(".failure", "503", "Retry");
        mend();

        page.shows("#endpoints", "GET /usual");
    }

    @Test
    @FullCheck
    void aFailedRefreshLeavesTheScreenAndAFailedSignOutIsSaid() {
        page.open(url + "/endpoints?service=made");
        page.shows("#endpoints", "GET /usual");
        failing = "/api/";
        page.click("button", "Sign out");
        page.shows(".failure", "still signed in", "This is how it was at");

        assertThat(page.texts("#endpoints a")).contains("GET /usual");
        mend();
        page.click("button", "Retry");
        page.eventually(() -> assertThat(page.texts("main .failure")).isEmpty());
    }

    @Test
    @FullCheck
    void aServerThatHangsIsNoticed() {
        failing = "/api/v1/endpoints";
        hangs = true;
        page.open(url + "/endpoints?service=made");

        page.shows(".failure", "has not answered");
    }

    @Test
    void sortingCoversEveryRequestAndBackReturnsToThePlaceInTheList() {
        page.open(url + "/slow?service=made");
        page.shows("main", "The chart has the latest 2,000 of 2,101");
        page.click("#requests th button", "Duration");
        page.shows("#requests tbody tr:first-child", "GET /longest");

        page.click("#requests tbody tr:last-child a", "GET /usual");
        page.shows(".why", "select 1");
        page.back();
        page.eventually(() ->
                assertThat(((Number) page.run("return scrollY")).intValue()).isGreaterThan(3000));
    }

    @Test
    void aClickPicksTheDotUnderItAmongThoseOfOneTime(@TempDir Path folder) throws IOException {
        Path file = new MadeRecording()
                .request("GET /low", "select 1", 1, 1000)
                .request("GET /middle", "select 1", 1, 5500)
                .request("GET /high", "select 1", 1, 10_000)
                .write(folder.resolve("dots.dwell"));
        Cli.run("upload", file, "--server", server.url(), "--service", "dots").orFail();
        page.open(url + "/slow?service=dots");
        // The axis ends a tenth above the highest.
        page.at(".u-over", 0.5, 0.5, Actions::click);

        page.shows(".title", "GET /middle");
    }

    @Test
    void aSideWithoutARangeLeavesOutTheOthers() {
        long now = System.currentTimeMillis();
        page.open(url + "/compare?service=made&after-from=" + (now - 5000) + "&after-to=" + now);

        page.shows("#before header", "until ");
    }

    @Test
    @FullCheck
    void neitherALateAnswerNorARefreshCutsADrag() throws InterruptedException {
        otherPanels = new CompletableFuture<>();
        try {
            page.open(url + "/endpoint?service=made&request=GET+/usual");
            page.at(".u-over", 0.2, 0.5, actions -> actions.clickAndHold().moveByOffset(50, 0));
        } finally {
            otherPanels.complete(null);
        }
        // Longer than the rest between two answers.
        Thread.sleep(13_000);
        page.at(".u-over", 0.6, 0.5, Actions::release);

        page.eventually(() -> assertThat(page.address()).containsPattern("to=\\d+"));
    }
}
