package dev.dwell.server.http;

import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpRequest;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.QueryParams;
import com.linecorp.armeria.common.multipart.AggregatedBodyPart;
import com.linecorp.armeria.common.multipart.AggregatedMultipart;
import com.linecorp.armeria.common.multipart.MimeParsingException;
import com.linecorp.armeria.common.multipart.Multipart;
import com.linecorp.armeria.server.DecoratingHttpServiceFunction;
import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.ServiceRequestContext;
import dev.dwell.core.BadInputException;
import dev.dwell.core.query.Query;
import dev.dwell.formats.Bytes;
import dev.dwell.protocol.Protocol;
import dev.dwell.server.ingest.Ingest;
import dev.dwell.server.ingest.OtlpPush;
import dev.dwell.server.ingest.PyroscopePush;
import dev.dwell.server.ingest.Upload;
import dev.dwell.server.store.UnavailableException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;

/** The ways in: gRPC or plain HTTP for agents, uploads, OTLP over HTTP, and Pyroscope's. */
final class IngestRoutes implements AutoCloseable {
    static final String OTLP_PATH = "/v1development/profiles";
    static final String PROTOBUF = "application/x-protobuf";

    private static final int MAX_UPLOADS = 4;
    private static final Duration UPLOAD_TIME = Duration.ofMinutes(30);

    private final Ingest ingest;
    private final Semaphore uploadSlots = new Semaphore(MAX_UPLOADS);

    /** One thread, since each upload may hold a large piece of its file. */
    private final ExecutorService uploads = Executors.newSingleThreadExecutor(task -> new Thread(task, "dwell-upload"));

    IngestRoutes(Ingest ingest) {
        this.ingest = ingest;
    }

    void addTo(ServerBuilder server, DecoratingHttpServiceFunction gate) {
        ReceiveBudget budget = new ReceiveBudget();
        server.service(GrpcIngest.service(ingest), grpc -> grpc.decorate(budget).decorate(gate));
        server.route()
                .post(Protocol.PUSH_PATH)
                .decorator(budget)
                .decorator(gate)
                .build(this::push);
        server.route().post(OTLP_PATH).decorator(budget).decorator(gate).build(this::otlp);
        server.route().post("/ingest").decorator(budget).decorator(gate).build(this::pyroscope);
        server.route()
                .post(DwellServer.API + "upload")
                .maxRequestLength(Upload.MAX_BYTES)
                .requestTimeout(UPLOAD_TIME)
                .decorator(gate)
                .build(this::upload);
    }

    private HttpResponse push(ServiceRequestContext context, HttpRequest request) {
        return HttpResponse.of(request.aggregate()
                .thenCompose(whole -> ingest.push(whole.content().array()))
                .thenApply(reply -> HttpResponse.of(HttpStatus.OK, MediaType.parse(PROTOBUF), reply.toByteArray())));
    }

    private HttpResponse otlp(ServiceRequestContext context, HttpRequest request) {
        if (request.headers().get(HttpHeaderNames.CONTENT_TYPE, "").contains("json")) {
            return new Refusal(HttpStatus.UNSUPPORTED_MEDIA_TYPE, "send OTLP as application/x-protobuf")
                    .toResponse(request);
        }
        String service = context.queryParams().get("service", "");
        return HttpResponse.of(request.aggregate()
                .thenCompose(whole -> ingest.pushWrapped(
                        whole.content().length(),
                        () -> OtlpPush.wrap(whole.content().array(), service, ingest.clock())))
                .thenApply(stored -> HttpResponse.of(HttpStatus.OK, MediaType.parse(PROTOBUF), HttpData.empty())));
    }

    private HttpResponse pyroscope(ServiceRequestContext context, HttpRequest request) {
        QueryParams query = context.queryParams();
        BiFunction<byte[], byte[], CompletableFuture<Void>> push = (jfr, labels) -> ingest.pushWrapped(
                jfr.length + (long) labels.length,
                () -> List.of(new PyroscopePush(
                                query.get("name", ""),
                                query.get("from", ""),
                                query.get("until", ""),
                                query.get("sampleRate", ""),
                                jfr,
                                labels)
                        .wrap()));
        CompletableFuture<Void> stored =
                request.headers().get(HttpHeaderNames.CONTENT_TYPE, "").matches("(?i)multipart/.*boundary=.+")
                        ? Multipart.from(request)
                                .aggregate()
                                .thenCompose(form -> push.apply(part(form, "jfr"), part(form, "labels")))
                        : request.aggregate()
                                .thenCompose(whole -> push.apply(whole.content().array(), new byte[0]));
        return HttpResponse.of(stored.thenApply(done -> HttpResponse.of(HttpStatus.OK)))
                .mapError(error -> error instanceof MimeParsingException
                        ? new BadInputException("the multipart body is malformed", error)
                        : error);
    }

    private static byte[] part(AggregatedMultipart form, String name) {
        AggregatedBodyPart part = form.field(name);
        return part == null ? new byte[0] : part.content().array();
    }

    private HttpResponse upload(ServiceRequestContext context, HttpRequest request) throws IOException {
        QueryParams query = context.queryParams();
        Map<String, String> labels = Query.parse(Map.of("label", query.getAll("label")), ingest.clock())
                .labels();
        if (!query.get("now", "false").matches("true|false")) {
            throw new BadInputException("'now' must be true or false");
        }
        Upload upload = new Upload(query.get("service", ""), labels, query.getBoolean("now", false));
        File spool = Files.createTempFile("dwell-upload", ".tmp").toFile();
        if (!uploadSlots.tryAcquire()) {
            spool.delete();
            throw UnavailableException.exhausted(
                    "more than " + MAX_UPLOADS + " files are being uploaded; try again later");
        }
        return HttpResponse.of(request.filter(HttpData.class::isInstance)
                .writeTo(HttpData.class::cast, spool.toPath(), StandardOpenOption.WRITE)
                .thenApplyAsync(received -> store(upload, spool.toPath()), uploads)
                .whenComplete((response, error) -> {
                    spool.delete();
                    uploadSlots.release();
                }));
    }

    private HttpResponse store(Upload upload, Path file) {
        try (Bytes bytes = Bytes.open(file, Upload.MAX_BYTES)) {
            return Bodies.ok(upload.store(bytes, ingest));
        } catch (IOException e) {
            throw new UnavailableException("cannot read the uploaded file: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        uploads.shutdownNow();
    }
}
