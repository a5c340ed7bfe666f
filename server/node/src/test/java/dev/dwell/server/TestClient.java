package dev.dwell.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.linecorp.armeria.client.BlockingWebClient;
import com.linecorp.armeria.client.WebClient;
import com.linecorp.armeria.client.grpc.protocol.UnaryGrpcClient;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.grpc.protocol.ArmeriaStatusException;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.PushReply;
import io.grpc.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;

/** Talks gRPC and HTTP to a server that the test started. */
public final class TestClient {
    private final WebClient client;

    /** How a gRPC call ended. */
    public record Reply(Status.Code code, String message, boolean duplicate) {}

    public TestClient(String url) {
        this(url, "");
    }

    public TestClient(String url, String token) {
        var builder = WebClient.builder(url.replace("http://", "h2c://"))
                .responseTimeout(Duration.ofMinutes(3))
                .writeTimeout(Duration.ofMinutes(3))
                .maxResponseLength(0);
        client = (token.isEmpty() ? builder : builder.addHeader(HttpHeaderNames.AUTHORIZATION, "Bearer " + token))
                .build();
    }

    public Reply push(byte[] batch) {
        return call(Protocol.PUSH_METHOD, batch).join();
    }

    /** A call that does not reach the server ends as {@code UNAVAILABLE}. */
    public CompletableFuture<Reply> call(String method, byte[] message) {
        return new UnaryGrpcClient(client).execute("/" + method, message).handle((reply, error) -> {
            if (error == null) {
                return new Reply(
                        Status.Code.OK,
                        "",
                        Arrays.equals(
                                reply,
                                PushReply.newBuilder()
                                        .setDuplicate(true)
                                        .build()
                                        .toByteArray()));
            }
            return error.getCause() instanceof ArmeriaStatusException status
                    ? new Reply(
                            Status.fromCodeValue(status.getCode()).getCode(),
                            String.valueOf(status.getMessage()),
                            false)
                    : new Reply(Status.Code.UNAVAILABLE, error.toString(), false);
        });
    }

    public BlockingWebClient http() {
        return client.blocking();
    }

    /** Gets a route under {@code /api/v1/} that must answer 200. */
    public JsonNode api(String route) {
        AggregatedHttpResponse response = http().get("/api/v1/" + route);
        assertThat(response.status()).as(response.contentUtf8()).isEqualTo(HttpStatus.OK);
        return json(response.content().array());
    }

    public static JsonNode json(byte[] text) {
        try {
            return new ObjectMapper().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Two fields of each element of an array, as "first=second". */
    public static List<String> pairs(JsonNode array, String first, String second) {
        return StreamSupport.stream(array.spliterator(), false)
                .map(element -> element.path(first).asText() + "="
                        + element.path(second).asText())
                .toList();
    }
}
