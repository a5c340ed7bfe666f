package dev.dwell.server.http;

import com.linecorp.armeria.common.HttpRequest;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.SessionProtocol;
import com.linecorp.armeria.common.TlsKeyPair;
import com.linecorp.armeria.server.DecoratingHttpServiceFunction;
import com.linecorp.armeria.server.GracefulShutdown;
import com.linecorp.armeria.server.Route;
import com.linecorp.armeria.server.Server;
import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.ServiceConfig;
import com.linecorp.armeria.server.ServiceRequestContext;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Inline;
import dev.dwell.protocol.Protocol;
import dev.dwell.server.Node;
import dev.dwell.server.shared.AgentSettings;
import dev.dwell.server.store.UnavailableException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves a node's roles on one port. */
public final class DwellServer implements AutoCloseable {
    static final String API = "/api/v1/";

    private static final Duration REQUEST_TIME = Duration.ofSeconds(60);
    private static final Duration DRAIN_TIME = Duration.ofSeconds(20);
    private static final int MAX_ADDRESS_BYTES = 64 << 10;

    private final Listener listener;
    private final @Nullable IngestRoutes ingestRoutes;
    private final @Nullable QueryRoutes queryRoutes;
    private final Server server;

    /**
     * What the web app needs to know of this server.
     *
     * @param admin whether the asker may change agents' settings
     * @param write whether the asker may upload files and remove them
     */
    private record Config(
            String version,
            boolean files,
            boolean tokens,
            boolean admin,
            boolean write,
            @Inline Links links) {}

    /** Starts listening. */
    public DwellServer(Listener listener, Node node, String version, Links links) {
        this.listener = listener;
        AccessCheck gate = new AccessCheck(listener.tokens(), listener.address().isLoopbackAddress(), node.shared());
        DecoratingHttpServiceFunction readers = gate.requiring(Tokens.Right.READ);
        ServerBuilder builder = transport(listener);
        builder.route().get("/healthz").build((context, request) -> blocking(context, () -> health(node, request)));
        builder.route()
                .get("/metrics")
                .decorator(readers)
                .build((context, request) -> blocking(
                        context,
                        () -> HttpResponse.of(
                                HttpStatus.OK,
                                MediaType.parse("text/plain; version=0.0.4; charset=utf-8"),
                                node.scrape())));
        ingestRoutes = node.ingest().map(IngestRoutes::new).orElse(null);
        if (ingestRoutes != null) {
            ingestRoutes.addTo(builder, gate.requiring(Tokens.Right.INGEST));
        }
        queryRoutes = node.answers().map(QueryRoutes::new).orElse(null);
        if (queryRoutes != null) {
            queryRoutes.addTo(builder, readers);
            queryRoutes.addRemovalTo(builder, readers, gate.requiring(Tokens.Right.INGEST));
            builder.route()
                    .get(API + "config")
                    .decorator(readers)
                    .build((context, request) -> Bodies.ok(new Config(
                            version,
                            node.showsFiles(),
                            listener.tokens().required(),
                            gate.allows(request.headers(), Tokens.Right.ADMIN),
                            node.ingest().isPresent() && gate.allows(request.headers(), Tokens.Right.INGEST),
                            links)));
            SettingsRoutes.addTo(builder, new AgentSettings(node.shared()), gate);
            builder.route().post(API + "session").maxRequestLength(4096).build(gate::signIn);
            builder.route()
                    .delete(API + "session")
                    .build((context, request) -> blocking(context, () -> gate.signOut(context)));
            WebApp.addTo(builder);
        }
        server = builder.build();
        start();
    }

    /** Always 503 when unwell, since probes do not take 429 for that. */
    private static HttpResponse health(Node node, HttpRequest request) {
        try {
            node.check();
            return Bodies.ok(Map.of("status", "ok"));
        } catch (UnavailableException e) {
            return new Refusal(HttpStatus.SERVICE_UNAVAILABLE, String.valueOf(e.getMessage())).toResponse(request);
        }
    }

    private static ServerBuilder transport(Listener listener) {
        Listener.Tls tls = listener.tls();
        ServerBuilder builder = Server.builder()
                .port(
                        new InetSocketAddress(listener.address(), listener.port()),
                        tls == null ? SessionProtocol.HTTP : SessionProtocol.HTTPS)
                .maxRequestLength(Protocol.MAX_BATCH_BYTES + 1024L)
                .http1MaxInitialLineLength(MAX_ADDRESS_BYTES)
                .http2MaxHeaderListSize(MAX_ADDRESS_BYTES)
                .requestTimeout(REQUEST_TIME)
                .idleTimeout(REQUEST_TIME)
                .gracefulShutdown(GracefulShutdown.builder()
                        .quietPeriodMillis(100)
                        .timeout(DRAIN_TIME)
                        .build())
                .unloggedExceptionsReportInterval(Duration.ZERO)
                .disableServerHeader()
                .addHeaders(WebApp.HEADERS)
                .errorHandler(new Refusals());
        try {
            return tls == null
                    ? builder
                    : builder.tls(TlsKeyPair.of(
                            tls.privateKey().toFile(), tls.certificateChain().toFile()));
        } catch (Exception e) {
            throw new BadInputException("the TLS certificate and key must be readable PEM files: " + e.getMessage(), e);
        }
    }

    static HttpResponse blocking(ServiceRequestContext context, Supplier<HttpResponse> work) {
        return HttpResponse.of(CompletableFuture.supplyAsync(work, context.blockingTaskExecutor()));
    }

    private void start() {
        try {
            server.start().join();
        } catch (CompletionException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new BadInputException(
                    "cannot listen on " + listener.url(listener.port()) + " (" + cause.getMessage()
                            + "); choose another --port or --bind",
                    e);
        }
    }

    /** Such as {@code http://127.0.0.1:4141}. */
    public String url() {
        return listener.url(server.activeLocalPort());
    }

    /** Each route that is neither gRPC nor the web app, such as {@code GET /healthz}. */
    Set<String> routes() {
        Set<String> routes = new TreeSet<>();
        for (ServiceConfig service : server.serviceConfigs()) {
            Route route = service.route();
            if (route.methods().size() <= 2) {
                route.methods()
                        .forEach(method ->
                                routes.add(method + " " + route.patternString().replaceAll(":(\\w+)", "{$1}")));
            }
        }
        return routes;
    }

    /** Lets the requests under way finish. */
    @Override
    public void close() {
        server.stop().join();
        if (ingestRoutes != null) {
            ingestRoutes.close();
        }
        if (queryRoutes != null) {
            queryRoutes.close();
        }
    }
}
