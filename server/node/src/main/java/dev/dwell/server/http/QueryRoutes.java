package dev.dwell.server.http;

import com.linecorp.armeria.common.AggregatedHttpRequest;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.QueryParams;
import com.linecorp.armeria.server.DecoratingHttpServiceFunction;
import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.ServiceRequestContext;
import dev.dwell.server.query.Answers;
import dev.dwell.server.store.UnavailableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs queries on a few threads of their own, so that however many arrive, ingest keeps its share of the machine. */
final class QueryRoutes implements AutoCloseable {
    private static final int THREADS =
            Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors() / 2));
    private static final int MAX_WAITING = 100;

    /** For a form, which carries what is too long for an address: the path to a frame of a very deep stack. */
    private static final int MAX_BODY_BYTES = 8 << 20;

    private final Answers answers;
    private final ExecutorService pool = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            task -> new Thread(task, "dwell-query"),
            (task, full) -> {
                throw UnavailableException.exhausted("too many queries are waiting; try again later");
            });

    QueryRoutes(Answers answers) {
        this.answers = answers;
    }

    void addTo(ServerBuilder server, DecoratingHttpServiceFunction gate) {
        for (String route : answers.routes()) {
            server.route()
                    .path(DwellServer.API + route)
                    .methods(route.endsWith("flame") ? Set.of(HttpMethod.GET, HttpMethod.POST) : Set.of(HttpMethod.GET))
                    .maxRequestLength(MAX_BODY_BYTES)
                    .decorator(gate)
                    .build((context, request) -> HttpResponse.of(
                            request.aggregate().thenApplyAsync(whole -> answer(route, context, whole), pool)));
        }
    }

    /** Removing takes both rights, so that an agent's token cannot. */
    void addRemovalTo(
            ServerBuilder server, DecoratingHttpServiceFunction readers, DecoratingHttpServiceFunction writers) {
        server.route()
                .delete(DwellServer.API + "upload")
                .decorator(readers)
                .decorator(writers)
                .build((context, request) -> HttpResponse.of(request.aggregate()
                        .thenApplyAsync(whole -> Bodies.ok(answers.remove(parameters(context, whole))), pool)));
    }

    private HttpResponse answer(String route, ServiceRequestContext context, AggregatedHttpRequest request) {
        if (context.isCancelled() || context.log().isComplete()) {
            throw new UnavailableException("the query waited too long");
        }
        return Bodies.ok(answers.answer(route, parameters(context, request)));
    }

    private static Map<String, List<String>> parameters(ServiceRequestContext context, AggregatedHttpRequest request) {
        Map<String, List<String>> parameters = new HashMap<>();
        for (QueryParams source : List.of(context.queryParams(), QueryParams.fromQueryString(request.contentUtf8()))) {
            source.forEach((name, value) ->
                    parameters.computeIfAbsent(name, first -> new ArrayList<>()).add(value));
        }
        context.pathParams().forEach((name, value) -> parameters.put(name, List.of(value)));
        return parameters;
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
