package dev.dwell.e2e.web;

import static dev.dwell.e2e.server.MarkupNames.MARKUP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.e2e.agent.KnownWork;
import dev.dwell.e2e.files.MadeRecording;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Server;
import dev.dwell.e2e.server.KnownWorkOnCue;
import dev.dwell.e2e.server.MarkupNames;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** Walks every screen, on what the example shop and two small programs really did. */
class ScreensTest {
    private static Page page;
    private static Server server;

    @BeforeAll
    static void record(@TempDir Path data) {
        page = new Page();
        server = Server.start(
                data,
                "--trace-url",
                "http://127.0.0.1:1/trace/{traceId}",
                "--source-url",
                "http://127.0.0.1:1/{service}/{version}/{path}#L{line}");
        runShop("1", "pool");
        runShop("2", "hashset,lock");
        for (Jdk jdk : Jdk.all()) {
            profile(
                    Jvm.on(jdk)
                            .agent(
                                    "server=" + server.url(),
                                    "service=known" + jdk.feature(),
                                    "app.packages=dev.dwell.e2e",
                                    "start.wait=true"),
                    KnownWorkOnCue.class,
                    "known" + jdk.feature(),
                    2);
        }
        profile(
                Jvm.on(Jdk.current()).agent("server=" + server.url(), "service=" + MARKUP, "start.wait=true"),
                MarkupNames.class,
                MARKUP,
                1);
    }

    /** The program lives until the server has all its endpoints, so that nothing depends on the flush at exit. */
    private static void profile(Jvm jvm, Class<?> main, String service, int endpoints) {
        try (Child program = jvm.options("-Ddwell.upload.interval=1s").start(main)) {
            program.send("go");
            await().atMost(Child.PATIENCE)
                    .until(() -> server.api("endpoints?service=" + URLEncoder.encode(service, UTF_8))
                                    .get("endpoints")
                                    .size()
                            == endpoints);
            program.finish().orFail();
        }
    }

    private static void runShop(String version, String fixes) {
        Jvm jvm = Jvm.on(Jdk.newest())
                .agent("server=" + server.url(), "service=shop", "labels=version=" + version, "upload.interval=1s");
        try (Child shop = jvm.startJar(Product.shopJar(), "--port", 0, "--fix", fixes, "--duration", "5m");
                Child load = Child.start(List.of(
                        Jdk.current().java(),
                        "-cp",
                        Product.shopJar().toString(),
                        "com.shop.load.Load",
                        shop.awaitOutput("listening on (\\S+)").group(1),
                        "--watch-stdin"))) {
            String own = "service=shop&label=version%3D" + version;
            await().atMost(Child.PATIENCE).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
                assertThat(server.api("slow-requests?" + own + "&cause=" + (version.equals("1") ? "lock" : "queued"))
                                .findValuesAsText("culprit"))
                        .as(load::toString)
                        .contains(version.equals("1") ? "com.shop.Stock.reserve" : "com.shop.Invoices.create");
                assertThat(server.api("share?pattern=Recommendations&" + own)
                                .get("samples")
                                .asLong())
                        .isGreaterThan(version.equals("1") ? 100 : 0);
                if (version.equals("1")) {
                    assertThat(server.api("slow-requests?call=order_lines&" + own)
                                    .findValuesAsText("pattern"))
                            .contains("repeated");
                    // So many make a finding however long the shop ran.
                    assertThat(server.api("slow-requests?cause=lock&" + own).get("requests"))
                            .hasSizeGreaterThanOrEqualTo(3);
                }
            });
            // Lists begin with the latest request. Killed under load, the shop would leave that one half done.
            load.finish().orFail();
            Instant answered = Instant.now();
            await().atMost(Child.PATIENCE).untilAsserted(() -> {
                assertThat(Instant.parse(server.api("agents?" + own)
                                .at("/agents/0/lastSeen")
                                .asText()))
                        .isAfter(answered);
                assertThat(server.api("slow-requests?" + own).findValuesAsText("finished"))
                        .containsOnly("true");
            });
        }
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(page).ifPresent(Page::close);
        Optional.ofNullable(server).ifPresent(Server::close);
    }

    private static void open(String path) {
        page.open(server.url() + path);
    }

    @AfterEach
    void thePageIsSound() {
        page.isSound();
    }

    @Test
    void theMemoryScreenSplitsTheResidentMemory() {
        open("/memory?service=shop&label=version%3D1");

        page.shows("#parts", "heap", "metaspace", "malloc", "unexplained");
        page.shows(".chart h2", "Resident", "Outside the heap");
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    void showsAKnownProgramsHotMethodAndExactlyItsSlowRequests(Jdk jdk) {
        open("/profile?service=known" + jdk.feature());
        page.showsFlameGraph();
        page.type(".flame input", "hotMethod");
        double share = server.api("share?pattern=hotMethod&service=known" + jdk.feature())
                .get("share")
                .asDouble();
        page.shows(".matched", String.format(Locale.ROOT, "%.1f%% matched", 100 * share));
        assertThat(share).isGreaterThan(0.2);

        page.click("nav a", "Slow requests");
        page.eventually(() -> assertThat(page.texts("#requests tbody tr"))
                .hasSize(KnownWork.SLOW_REQUESTS)
                .allMatch(row -> row.contains("GET /slow")));
        page.click("#requests a", "GET /slow");
        page.shows("#tree .culprit", "KnownWork.waitForNothing:");
    }

    @Test
    void leadsFromTheOverviewToTheLineThatWaitedAndTheLocksOwner() {
        open("/?service=shop");
        page.showsFlameGraph();
        page.shows("#services", "shop", "cores");
        page.click("a", "All slow requests");
        page.click("#groups a", "POST /orders");
        page.shows(".chip", "cause");
        open("/slow?service=shop&cause=lock&culprit=com.shop.Stock.reserve");
        page.click("#requests a", "POST /orders");

        page.shows(".why", "waiting for a lock", "com.shop.Stock.reserve");
        page.shows("h2", "Lock held by");
        page.shows(".lane", "Lock");
        page.shows("#tree .culprit", "com.shop.Stock.reserve:");
    }

    @Test
    void leadsFromAnEndpointsCallsToARequestWithAnNPlusOne() {
        open("/endpoints?service=shop");
        page.click("#endpoints a", "302");
        page.shows("#endpoint-calls", "from order_lines", "300", "OrderHistory.total:");
        page.click("#endpoint-calls a", "Slow ones");
        page.shows("#groups", "N+1", "300 ×");
        page.click("#groups td:last-child a", "");

        page.shows(".why", "300 ×", "N+1", "OrderHistory.total:");
        page.shows("#request-calls", "from order_lines", "connection");
        page.shows(".of-call", "from order_lines");
        page.shows(".legend", "status 200");
    }

    @Test
    void theAddressHoldsTheProfilesWholeState() {
        open("/profile?service=shop");
        page.click("#top a", "Recommendations.countInSet");
        page.shows("#callers", "Recommendations.forCustomer");
        page.click("button", "Fold libraries");
        page.click("button", "Inverted");
        page.click(".tabs button", "Allocation");
        page.shows(".caption", "alloc:");

        page.reload();
        page.shows("[aria-pressed=true]", "Allocation", "Inverted", "Fold libraries");
        page.back();
        page.shows(".caption", "cpu:");
        page.forward();
        page.shows(".caption", "alloc:");
        page.dragOver(".u-over");
    }

    @Test
    void anEndpointLeadsToItsOwnProfile() {
        open("/endpoints?service=shop");
        page.click("#endpoints a", "GET /recommendations/{id}");
        page.click("a", "Open the profile");

        page.shows("#top", "Recommendations.countInSet");
        assertThat(page.texts("#top")).noneMatch(table -> table.contains("com.shop.Shop.main"));
        assertThat(page.attribute("a[download]", "href")).contains("request=GET", "format=pprof");
    }

    @Test
    void comparesTwoVersionsPerRequestWithoutBeingAsked() {
        open("/compare?service=shop");

        page.shows(".caption", "cpu per operation");
        assertThat(page.address()).contains("before-label=version=1", "after-label=version=2");
        page.shows("#changes", "HashIterator.nextNode");
        page.showsFlameGraph();
    }

    @Test
    void aFindingLeadsToItsFrames() {
        open("/resources?service=shop&label=version%3D1");
        page.shows("#use", "cpu", "file-descriptors");
        page.shows("figcaption", "GC pauses", "Allocation");
        page.click(".findings a", "Stock.reserve");

        page.shows("[aria-pressed=true]", "Locks");
        page.shows(".matched", "% matched");
    }

    @Test
    void listsTheAgentsAndMergesSlowRequests() {
        open("/agents");
        page.shows("#agents", "shop", "ended", "Dropped in all", "version=1", "version=2", "every 10 ms");
        open("/slow?service=shop&view=flame");
        page.showsFlameGraph();
    }

    @Test
    void markupInNamesStaysTextOnEveryScreen() {
        open("/");
        page.click("#services a", MARKUP);
        page.type("select[name=by]", "thread");
        page.shows("#top", "thread " + MARKUP);
        page.isSound();
        for (String screen : List.of("Endpoints", "Agents", "Slow requests")) {
            page.click("nav a", screen);
            page.shows("main table", MARKUP);
            page.isSound();
        }
        open("/slow?service=shop");
        page.type("input[name=trace]", MarkupNames.TRACE, Keys.ENTER);
        page.click("#requests a", "GET " + MARKUP);

        page.shows("main", "GET " + MARKUP, "tenant " + MARKUP, "thread " + MARKUP);
        assertThat(page.attribute("a[target]", "href")).isEqualTo("http://127.0.0.1:1/trace/" + MarkupNames.TRACE);
    }

    @Test
    void markupInAStatementStaysText(@TempDir Path folder) throws IOException {
        Path file = new MadeRecording().request("GET /owners", MARKUP, 300, 2).write(folder.resolve("made.dwell"));
        Cli.run("upload", file, "--server", server.url(), "--service", "made").orFail();

        for (String screen : List.of("/", "/endpoints", "/resources", "/slow")) {
            open(screen + "?service=made");
            page.shows("main", MARKUP);
            page.isSound();
        }
        page.click("#requests a", "GET /owners");
        page.shows("#request-calls", MARKUP);
    }

    @Test
    void theChosenThemeOutlivesAReload() {
        open("/agents");
        page.click(".theme", "");
        String chosen = page.attribute("html", "data-theme");
        page.reload();
        assertThat(page.attribute("html", "data-theme")).isEqualTo(chosen);
        page.click(".theme", "");
        assertThat(page.attribute("html", "data-theme")).isNotEqualTo(chosen);
    }

    @Test
    void anEndpointsPageLeadsFromItsHeatMapToARequestAndFromItsCallToTheSource() {
        open("/endpoint?service=shop&label=version%3D1&request=ORDERS");
        page.click(".hint a", "GET");
        page.shows("#endpoint-calls", "from order_lines");
        assertThat(page.attribute("#endpoint-calls .source", "href"))
                .matches("http://127.0.0.1:1/shop/1/com/shop/OrderHistory.java#L\\d+");
        page.shows("#groups", "N+1");
        page.showsFlameGraph();

        page.click("#heat-map .cells a", "request");
        page.shows("#requests", "order_lines");
        assertThat(page.address()).contains("min-ms=", "from=");
    }

    @Test
    void aThreadsCellOpensItsProfileOfThatTime() {
        open("/threads?service=shop&thread=http");
        page.click("#threads .cells a", "http");

        page.showsFlameGraph();
        assertThat(page.address()).contains("/profile", "thread=^", "from=");
    }

    @Test
    void aTraceIsFoundWhateverWasAskedBeforeAndHoweverItIsPasted() {
        open("/slow?service=shop&cause=gc&request=none&from=1000&to=2000");
        page.type(
                "input[name=trace]",
                "00-" + MarkupNames.TRACE.toUpperCase(Locale.ROOT) + "-00F067AA0BA902B7-01",
                Keys.ENTER);

        page.click("#requests a", "GET " + MARKUP);
        page.click("a", "This trace in all services");
        page.shows("#requests", "Service", MARKUP);
    }

    @Test
    void onlyWorkThatWasHandedOverHasAnotherThreadsBadge() {
        open("/slow?service=shop&cause=queued&culprit=com.shop.Invoices.create");
        page.click("#requests a", "");
        page.shows("#tree", "Invoices.create");

        assertThat(page.texts("#tree .badge")).isNotEmpty().noneMatch(badge -> badge.contains("http"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/?",
                "/profile?",
                "/endpoints?",
                "/endpoint?request=POST+/orders&",
                "/slow?",
                "/threads?",
                "/compare?",
                "/resources?",
                "/memory?",
                "/agents?",
                "request"
            })
    void everyScreenFitsAPhoneAndMeetsWcagInBothThemes(String screen) throws IOException {
        open(
                screen.equals("request")
                        ? "/slow/"
                                + server.api("slow-requests?service=shop&cause=lock")
                                        .at("/requests/0/id")
                                        .asText()
                        : screen + "service=shop");
        page.shows("main .panel", "");
        page.isSound();
        for (String theme : Product.fullCheck() ? List.of("light", "dark") : List.of("dark")) {
            page.run("document.documentElement.dataset.theme = arguments[0]", theme);
            assertThat(page.accessibilityFaults()).isEmpty();
        }
        try {
            for (int width : List.of(1152, 375)) {
                page.setWidth(width);
                page.eventually(() -> assertThat((Long) page.run("return document.documentElement.scrollWidth"))
                        .isLessThanOrEqualTo(width));
            }
        } finally {
            page.setWidth(0);
        }
    }
}
