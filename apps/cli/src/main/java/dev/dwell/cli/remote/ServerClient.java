package dev.dwell.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.cli.output.IoErrors;
import dev.dwell.core.BadInputException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** Calls one server. Every failure is a {@link BadInputException} that names the server. */
public final class ServerClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    private final String server;
    private final boolean sendsToken;

    public ServerClient(String url) {
        this(url, true);
    }

    public ServerClient(String url, boolean sendsToken) {
        this.sendsToken = sendsToken;
        server = (url.contains("://") ? url : "http://" + url).replaceAll("/+$", "");
    }

    public byte[] get(String route, Map<String, List<String>> parameters) {
        return send(route, parameters, HttpRequest.newBuilder().GET());
    }

    byte[] post(String route, Map<String, List<String>> parameters, HttpRequest.BodyPublisher body) {
        return send(
                route,
                parameters,
                HttpRequest.newBuilder()
                        .header("Content-Type", "application/octet-stream")
                        .POST(body));
    }

    byte[] delete(String route, Map<String, List<String>> parameters) {
        return send(route, parameters, HttpRequest.newBuilder().DELETE());
    }

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private byte[] send(String route, Map<String, List<String>> parameters, HttpRequest.Builder request) {
        StringJoiner query = new StringJoiner("&", "?", "");
        parameters.forEach((name, values) -> values.forEach(value -> query.add(name + "=" + encode(value))));
        String token =
                Objects.requireNonNullElse(System.getenv("DWELL_TOKEN"), "").strip();
        if (!token.matches("\\p{Graph}*")) {
            throw new BadInputException("DWELL_TOKEN has characters that a token cannot have");
        }
        if (sendsToken && !token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<byte[]> response;
        try {
            HttpClient client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(CONNECT_TIMEOUT)
                    .build();
            response = client.send(
                    request.uri(URI.create(server + "/api/v1/" + route + query))
                            .timeout(TIMEOUT)
                            .build(),
                    HttpResponse.BodyHandlers.ofByteArray());
        } catch (IllegalArgumentException e) {
            throw new BadInputException("'" + server + "' is not a server's address, such as http://127.0.0.1:4141", e);
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot reach " + server + ": "
                            + (e instanceof java.net.ConnectException ? "nothing answers there" : IoErrors.cause(e)),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BadInputException("interrupted while waiting for " + server, e);
        }
        if (response.statusCode() / 100 != 2) {
            String hint = response.statusCode() == 401 && token.isEmpty() ? "; set DWELL_TOKEN" : "";
            throw new BadInputException(
                    server + " answered " + response.statusCode() + ": " + ApiJson.error(response.body()) + hint);
        }
        return response.body();
    }
}
