package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.Recorded.traceparent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.HttpConnection;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Sends ordinary and faulty requests to the asynchronous service, and times them as a client. */
final class OrderTraffic {
    static final String LATER = "1".repeat(32);
    static final String LATER_ON_HTTP2 = "2".repeat(32);
    static final String INVOICE = "3".repeat(32);
    static final String QUOTES = "4".repeat(32);
    static final String SETTINGS = "5".repeat(32);
    static final String KEPT_ALIVE = "6".repeat(32);
    static final String NEW_CONNECTION = "7".repeat(32);

    /** How long a pool's thread or a loop stays blocked after a request has come to wait for it. */
    static final int HELD_MILLIS = 1500;

    /** The thread that was blocked, and how long the client waited. */
    record Wait(String thread, double clientMillis) {}

    private final Service service;
    private final boolean hasRoutes;

    OrderTraffic(Service service, boolean hasRoutes) {
        this.service = service;
        this.hasRoutes = hasRoutes;
    }

    /** Seven requests, of which two fail and one takes 600 ms. */
    void ordinary(HttpClient.Version version, String laterTrace) {
        HttpClient client = HttpClient.newBuilder().version(version).build();
        // On HTTP/2 the first one is the upgrade.
        expect(client, 200, to(order() + "?token=query-secret"));
        expect(client, 200, to(order()).header("Cookie", "id=header-secret"));
        expect(client, 201, to("/orders").POST(HttpRequest.BodyPublishers.ofString("body-secret ".repeat(5000))));
        expect(client, 503, to("/busy"));
        expect(client, 500, to("/broken"));
        expect(client, 404, to("/path-secret"));
        expect(client, 202, to("/later").header("traceparent", traceparent(laterTrace)));
    }

    /** An invoice waits for the one thread that is building a report. */
    Wait queueBehindTheReport() {
        CompletableFuture<?> report = service.begin("GET /report");
        String thread = awaitThread("Building the report");
        long start = System.nanoTime();
        CompletableFuture<?> invoice = service.begin("GET /invoice", "traceparent", traceparent(INVOICE));
        service.process().awaitOutput("Invoice ordered");
        holdThenRelease();
        invoice.join();
        Wait wait = new Wait(thread, millisSince(start));
        report.join();
        return wait;
    }

    /** Two orders arrive while the loop is blocked: one on an open connection, one on a new one. */
    Wait blockTheLoop() throws IOException {
        try (HttpConnection open = new HttpConnection(service)) {
            open.write("GET " + order());
            assertThat(open.readStatus()).isEqualTo(200);
            CompletableFuture<?> settings = service.begin("GET /settings", "traceparent", traceparent(SETTINGS));
            String thread = awaitThread("Reading settings");
            // The orders must not be charged with the time before they came.
            Work.sleep(HELD_MILLIS / 3);
            long start = System.nanoTime();
            try (HttpConnection fresh = new HttpConnection(service)) {
                open.write("GET " + order(), "traceparent: " + traceparent(KEPT_ALIVE));
                fresh.write("GET " + order(), "traceparent: " + traceparent(NEW_CONNECTION));
                holdThenRelease();
                assertThat(List.of(open.readStatus(), fresh.readStatus())).containsOnly(200);
                Wait wait = new Wait(thread, millisSince(start));
                settings.join();
                return wait;
            }
        }
    }

    void fanOut() {
        service.send("GET /quotes", "traceparent", traceparent(QUOTES));
    }

    /** Each turn is two prices and two taxes at once, of three steps each. */
    void compute(int turns, int roundsInAStep) {
        for (int turn = 0; turn < turns; turn++) {
            Stream.of("prices", "taxes", "prices", "taxes")
                    .map(path -> service.begin("GET /" + path + "?rounds=" + roundsInAStep))
                    .toList()
                    .forEach(answer -> assertThat(answer.join().statusCode()).isEqualTo(200));
        }
    }

    /** Only a route can tell that a plain word is an id. */
    private String order() {
        return hasRoutes ? "/orders/kettle" : "/orders/17";
    }

    private String awaitThread(String chore) {
        return service.process().awaitOutput(chore + " on (.+)").group(1);
    }

    private void holdThenRelease() {
        Work.sleep(HELD_MILLIS);
        service.process().send("go on");
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(service.url().resolve(path)).timeout(Child.PATIENCE);
    }

    private void expect(HttpClient client, int status, HttpRequest.Builder request) {
        HttpResponse<String> answer = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(answer.statusCode())
                .as("%s of %s", answer, service.process())
                .isEqualTo(status);
        assertThat(answer.version()).as("%s", answer).isEqualTo(client.version());
    }

    private static double millisSince(long start) {
        return (System.nanoTime() - start) / 1e6;
    }
}
