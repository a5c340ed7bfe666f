package dev.dwell.e2e.kit;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** A started program that prints {@code Listening on URL}, and serves HTTP there until its standard input ends. */
public final class Service implements AutoCloseable {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Child process;
    private final String url;

    public Service(Child process) {
        this(process, "Listening on http://(\\S+)");
    }

    /** For one that says it in other words. The pattern's group is the host and the port. */
    public Service(Child process, String listening) {
        this.process = process;
        try {
            url = "http://" + process.awaitOutput(listening).group(1);
        } catch (AssertionError e) {
            process.close();
            throw e;
        }
    }

    public Child process() {
        return process;
    }

    public URI url() {
        return URI.create(url);
    }

    /** Sends a request such as {@code "GET /vets"}. Headers are names and values in turn. */
    public CompletableFuture<HttpResponse<String>> begin(String request, String... headers) {
        String[] words = request.split(" ", 2);
        HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create(url + words[1]))
                .method(words[0], HttpRequest.BodyPublishers.noBody())
                .timeout(Child.PATIENCE);
        if (headers.length > 0) {
            builder.headers(headers);
        }
        return client.sendAsync(builder.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Returns the body of an answer that must have this status. */
    public String expect(int status, String request, String... headers) {
        HttpResponse<String> response = begin(request, headers).join();
        if (response.statusCode() != status) {
            throw new AssertionError(
                    request + " gave " + response.statusCode() + ": " + response.body() + "\n" + process);
        }
        return response.body();
    }

    public String send(String request, String... headers) {
        return expect(200, request, headers);
    }

    @Override
    public void close() {
        process.close();
    }
}
