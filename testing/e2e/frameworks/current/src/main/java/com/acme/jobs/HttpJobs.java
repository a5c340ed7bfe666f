package com.acme.jobs;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutionException;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;

/**
 * Gets each URL in its arguments with each HTTP client, one job a client, and prints the statuses. It prints -1 where
 * there was no answer.
 */
public final class HttpJobs {
    private HttpJobs() {}

    public static void main(String[] urls) throws InterruptedException {
        new UrlConnectionJob().run(urls);
        new SendJob().run(urls);
        new SendAsyncJob().run(urls);
        new ApacheJob().run(urls);
        new OkHttpJob().run(urls);
        System.exit(0);
    }

    interface Client {
        int get(String url) throws IOException, InterruptedException, ExecutionException;
    }

    static void getEach(String[] urls, Client client) throws InterruptedException {
        StringBuilder statuses = new StringBuilder("statuses");
        for (String url : urls) {
            try {
                int status = client.get(url);
                statuses.append(' ').append(status);
            } catch (IOException | ExecutionException e) {
                statuses.append(" -1");
            }
        }
        System.out.println(statuses);
    }

    static HttpRequest request(String url) {
        return HttpRequest.newBuilder(URI.create(url))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Authorization", "Bearer header-secret")
                .build();
    }
}

final class UrlConnectionJob {
    void run(String[] urls) throws InterruptedException {
        HttpJobs.getEach(urls, url -> {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url).toURL().openConnection();
            int status = connection.getResponseCode();
            if (status < 400) {
                connection.getInputStream().close();
            }
            return status;
        });
    }
}

final class SendJob {
    private final HttpClient client = HttpClient.newHttpClient();

    void run(String[] urls) throws InterruptedException {
        HttpJobs.getEach(
                urls,
                url -> client.send(HttpJobs.request(url), HttpResponse.BodyHandlers.discarding())
                        .statusCode());
    }
}

final class SendAsyncJob {
    private final HttpClient client = HttpClient.newHttpClient();

    void run(String[] urls) throws InterruptedException {
        HttpJobs.getEach(
                urls,
                url -> client.sendAsync(HttpJobs.request(url), HttpResponse.BodyHandlers.discarding())
                        .get()
                        .statusCode());
    }
}

final class ApacheJob {
    private final CloseableHttpClient client =
            HttpClients.custom().disableAutomaticRetries().build();

    void run(String[] urls) throws InterruptedException {
        HttpJobs.getEach(urls, url -> client.execute(new HttpGet(url), response -> response.getCode()));
    }
}

final class OkHttpJob {
    private final OkHttpClient client = new OkHttpClient();

    void run(String[] urls) throws InterruptedException {
        HttpJobs.getEach(urls, url -> {
            try (Response response =
                    client.newCall(new Request.Builder().url(url).build()).execute()) {
                return response.code();
            }
        });
    }
}
