package dev.dwell.server.http;

import com.google.protobuf.Any;
import com.google.protobuf.Duration;
import com.google.rpc.RetryInfo;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.ContentTooLargeException;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpRequest;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.common.grpc.protocol.StatusMessageEscaper;
import com.linecorp.armeria.common.stream.ClosedStreamException;
import com.linecorp.armeria.server.HttpStatusException;
import com.linecorp.armeria.server.RequestTimeoutException;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.protocol.Protocol;
import dev.dwell.server.source.NotFoundException;
import dev.dwell.server.store.TooHeavyException;
import dev.dwell.server.store.UnavailableException;
import io.grpc.Status;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why a request was not served, for either protocol. */
record Refusal(HttpStatus status, String message) {
    private static final Logger LOG = LoggerFactory.getLogger(Refusal.class);

    private static final int RETRY_SECONDS = 5;

    static Refusal of(Throwable error) {
        if (error.getCause() != null
                && (error instanceof CompletionException || error instanceof HttpStatusException)) {
            return of(error.getCause());
        }
        String message = String.valueOf(error.getMessage());
        if (error instanceof BadInputException) {
            return new Refusal(HttpStatus.BAD_REQUEST, message);
        } else if (error instanceof NotFoundException) {
            return new Refusal(HttpStatus.NOT_FOUND, message);
        } else if (error instanceof TooHeavyException) {
            return new Refusal(HttpStatus.UNPROCESSABLE_ENTITY, message);
        } else if (error instanceof UnavailableException unavailable) {
            return new Refusal(
                    unavailable.isExhausted() ? HttpStatus.TOO_MANY_REQUESTS : HttpStatus.SERVICE_UNAVAILABLE, message);
        } else if (error instanceof ContentTooLargeException large) {
            return new Refusal(
                    HttpStatus.REQUEST_ENTITY_TOO_LARGE,
                    "the request is larger than " + Units.size((double) large.maxContentLength()));
        } else if (error instanceof HttpStatusException plain) {
            return of(plain.httpStatus());
        } else if (error instanceof RequestTimeoutException || error instanceof ClosedStreamException) {
            return new Refusal(HttpStatus.SERVICE_UNAVAILABLE, "the request took too long, or was cut off");
        } else if (error instanceof OutOfMemoryError) {
            return new Refusal(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "the server ran out of memory; ask for less, or give it a larger heap");
        }
        LOG.error("A request failed", error);
        return new Refusal(HttpStatus.INTERNAL_SERVER_ERROR, "the server failed; its log has the details");
    }

    static Refusal of(HttpStatus status) {
        return new Refusal(
                status,
                status.equals(HttpStatus.NOT_FOUND)
                        ? "this node has no such route"
                        : status.reasonPhrase().toLowerCase(Locale.ROOT));
    }

    static boolean isGrpc(HttpRequest request) {
        return request.headers().get(HttpHeaderNames.CONTENT_TYPE, "").startsWith("application/grpc");
    }

    Status toGrpc() {
        Status code = switch (status.code()) {
            case 400, 413 -> Status.INVALID_ARGUMENT;
            case 401 -> Status.UNAUTHENTICATED;
            case 403 -> Status.PERMISSION_DENIED;
            case 404 -> Status.UNIMPLEMENTED;
            case 429 -> Status.RESOURCE_EXHAUSTED;
            case 503 -> Status.UNAVAILABLE;
            default -> Status.INTERNAL;
        };
        return code.withDescription(message);
    }

    /** An OTLP sender drops its data on {@code RESOURCE_EXHAUSTED}, unless the details say when to try again. */
    com.google.rpc.Status toStatusMessage() {
        var answer = com.google.rpc.Status.newBuilder()
                .setCode(toGrpc().getCode().value())
                .setMessage(message);
        if (status.equals(HttpStatus.TOO_MANY_REQUESTS)) {
            answer.addDetails(Any.pack(RetryInfo.newBuilder()
                    .setRetryDelay(Duration.newBuilder().setSeconds(RETRY_SECONDS))
                    .build()));
        }
        return answer.build();
    }

    HttpResponse toResponse(HttpRequest request) {
        if (isGrpc(request)) {
            return HttpResponse.of(ResponseHeaders.builder(HttpStatus.OK)
                    .add(HttpHeaderNames.CONTENT_TYPE, "application/grpc")
                    .addInt("grpc-status", toGrpc().getCode().value())
                    .add("grpc-message", StatusMessageEscaper.escape(message))
                    .add(
                            "grpc-status-details-bin",
                            Base64.getEncoder().encodeToString(toStatusMessage().toByteArray()))
                    .endOfStream(true)
                    .build());
        }
        // An agent tells the server's refusals from a proxy's by these headers.
        if (request.path().equals(Protocol.PUSH_PATH)) {
            return HttpResponse.of(
                    headers(MediaType.JSON_UTF_8).toBuilder()
                            .addInt("grpc-status", toGrpc().getCode().value())
                            .add("grpc-message", StatusMessageEscaper.escape(message))
                            .build(),
                    toJson().content());
        }
        // OTLP over HTTP wants its failures as a Status message, in the request's encoding.
        boolean otlp = request.path().startsWith(IngestRoutes.OTLP_PATH)
                && request.headers().get(HttpHeaderNames.CONTENT_TYPE, "").startsWith(IngestRoutes.PROTOBUF);
        return otlp
                ? HttpResponse.of(
                        headers(MediaType.parse(IngestRoutes.PROTOBUF)),
                        HttpData.wrap(toStatusMessage().toByteArray()))
                : toJson().toHttpResponse();
    }

    AggregatedHttpResponse toJson() {
        return AggregatedHttpResponse.of(headers(MediaType.JSON_UTF_8), Bodies.json(Map.of("error", message)));
    }

    private ResponseHeaders headers(MediaType type) {
        var headers = ResponseHeaders.builder(status).contentType(type);
        if (status.equals(HttpStatus.UNAUTHORIZED)) {
            headers.add(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer");
        } else if (status.equals(HttpStatus.TOO_MANY_REQUESTS)) {
            headers.addInt(HttpHeaderNames.RETRY_AFTER, RETRY_SECONDS);
        }
        return headers.build();
    }
}
