package dev.dwell.e2e.kit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A packaged {@code dwell server} on loopback. */
public final class Server implements AutoCloseable {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Child process;
    private final URI url;

    private Server(Child process) {
        this.process = process;
        try {
            this.url =
                    URI.create(process.awaitOutput("Dwell is at (http://\\S+)").group(1));
        } catch (AssertionError e) {
            process.close();
            throw e;
        }
    }

    /** Starts a server on a free port. */
    public static Server start(Path data, Object... options) {
        return startOnPort(0, data, options);
    }

    /** Likewise, with another build's launcher. */
    public static Server startWith(Path launcher, Path data, Object... options) {
        Stream<Object> fixed = Stream.of(launcher, "server", "--port", 0, "--data", data);
        return new Server(Child.start(Stream.concat(fixed, Arrays.stream(options))
                .map(Object::toString)
                .collect(Collectors.toList())));
    }

    public static Server startOnPort(int port, Path data, Object... options) {
        Stream<Object> fixed = Stream.of("server", "--port", port, "--data", data);
        return new Server(Cli.start(Stream.concat(fixed, Arrays.stream(options)).toArray()));
    }

    /** A loopback port that nothing listens on just now. */
    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Such as {@code http://127.0.0.1:4141}. */
    public String url() {
        return url.toString();
    }

    public int port() {
        return url.getPort();
    }

    public Child process() {
        return process;
    }

    /** Gets a path such as {@code /metrics}. */
    public HttpResponse<String> get(String path) {
        try {
            HttpRequest request = HttpRequest.newBuilder(url.resolve(path))
                    .timeout(Child.PATIENCE)
                    .build();
            return client.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(process.toString(), e);
        }
    }

    /** Gets a route under {@code /api/v1/}, such as {@code top?service=shop}, that must answer 200. */
    public JsonNode api(String route) {
        HttpResponse<String> response = get("/api/v1/" + route);
        if (response.statusCode() != 200) {
            throw new AssertionError(route + " answered " + response.statusCode() + ": " + response.body());
        }
        return new Result(0, response.body(), "").json();
    }

    @Override
    public void close() {
        process.close();
    }
}
