package dev.dwell.e2e.otel;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Recording;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A Spring application under OpenTelemetry's real agent and Dwell's, with a collector that keeps what it is sent. */
final class TracedApplication implements AutoCloseable {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<String> exported = new CopyOnWriteArrayList<>();
    private final HttpServer collector =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 8);
    private final Path out;
    private final Child process;

    TracedApplication(Jdk jdk, String name, boolean dwellFirst, Path out, String... arguments) throws IOException {
        this.out = out;
        collector.createContext("/", exchange -> {
            exported.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.ISO_8859_1));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        collector.start();
        List<String> agents = new ArrayList<>(
                List.of("-javaagent:" + Product.agentJar(), "-javaagent:" + Product.openTelemetryJar()));
        if (!dwellFirst) {
            Collections.reverse(agents);
        }
        List<String> command = new ArrayList<>(List.of(jdk.java(), "-XX:TieredStopAtLevel=1", "-Xmx256m"));
        command.addAll(agents);
        command.addAll(List.of(
                "-Dotel.javaagent.extensions=" + Product.agentJar(),
                "-Dotel.service.name=orders",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                "-Dotel.exporter.otlp.endpoint=http://127.0.0.1:"
                        + collector.getAddress().getPort(),
                "-Ddwell.file=" + out,
                "-Ddwell.exit.wait=1m",
                "-Ddwell.link.url=http://dwell.invalid",
                "-Ddwell.app.packages=dev.dwell.e2e.spring",
                "-cp",
                Product.built("testing/e2e/spring/target/classes")
                        + File.pathSeparator
                        + Files.readString(Product.built("testing/e2e/spring/target/classpath")),
                "dev.dwell.e2e.spring." + name));
        command.addAll(List.of(arguments));
        process = Child.start(command);
    }

    /** Sends a request as part of a trace that an upstream service began. */
    void get(String path, String traceId, boolean sampled) throws IOException, InterruptedException {
        String url = process.awaitOutput("Listening on (\\S+)").group(1);
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .header("traceparent", "00-" + traceId + "-00f067aa0ba902b7-" + (sampled ? "01" : "00"))
                .build();
        assertThat(client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
                .isEqualTo(200);
    }

    /** Lets it exit, which flushes both agents. */
    Recording finish() throws IOException, InterruptedException {
        // A span ends a moment after its answer has left.
        get("/ping", "f".repeat(32), false);
        assertThat(process.finish().orFail().err()).doesNotContain("dwell: ", "dev.dwell.otel");
        return new Recording(out);
    }

    /** The bytes of all exported spans, as Latin-1. */
    String exportedSpans() {
        return String.join("", exported);
    }

    @Override
    public void close() {
        process.close();
        collector.stop(0);
    }
}
