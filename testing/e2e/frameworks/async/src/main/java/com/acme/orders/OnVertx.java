package com.acme.orders;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.function.IntFunction;

/** Vert.x Web. */
public final class OnVertx {
    private final Chores chores = new Chores();
    private final Vertx vertx =
            Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setPreferNativeTransport(true));
    private final WorkerExecutor reports = vertx.createSharedWorkerExecutor("reports", 1);

    private OnVertx() {}

    public static void main(String[] arguments) {
        OnVertx service = new OnVertx();
        HttpServer server = service.vertx
                .createHttpServer()
                .requestHandler(service.routes())
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        service.chores.serveUntilInputEnds(server.actualPort());
    }

    private Router routes() {
        Router orders = Router.router(vertx);
        orders.get("/:id").handler(call -> call.end(call.pathParam("id")));

        Router router = Router.router(vertx);
        router.post("/orders")
                .handler(call -> call.request()
                        .body()
                        .onSuccess(body -> call.response().setStatusCode(201).end(body)));
        router.route("/orders/*").subRouter(orders);
        router.get("/busy").handler(call -> call.response().setStatusCode(503).end());
        router.get("/broken").handler(call -> {
            throw new IllegalStateException("broken on purpose");
        });
        router.get("/later")
                .handler(call -> vertx.setTimer(
                        600, timer -> call.response().setStatusCode(202).end("later")));
        router.get("/report").handler(call -> answer(call, reports.executeBlocking(chores::buildReport)));
        router.get("/invoice").handler(call -> {
            answer(call, reports.executeBlocking(chores::printInvoice));
            chores.invoiceOrdered();
        });
        router.get("/settings").handler(call -> call.end(chores.readSettings()));
        router.get("/quotes").handler(this::quotes);
        router.get("/prices").handler(call -> inThreeSteps(call, chores::price));
        router.get("/taxes").handler(call -> inThreeSteps(call, chores::tax));
        return router;
    }

    private void quotes(RoutingContext call) {
        answer(
                call,
                Future.all(
                        vertx.executeBlocking(chores::askNearSupplier, false),
                        vertx.executeBlocking(chores::askFarSupplier, false),
                        vertx.executeBlocking(chores::askNearSupplier, false)));
    }

    private void inThreeSteps(RoutingContext call, IntFunction<String> step) {
        int rounds = Integer.parseInt(call.queryParam("rounds").get(0));
        String first = step.apply(rounds);
        answer(call, vertx.executeBlocking(() -> step.apply(rounds)).map(second -> first + step.apply(rounds)));
    }

    private static void answer(RoutingContext call, Future<?> result) {
        result.onSuccess(value -> call.end(value.toString())).onFailure(call::fail);
    }
}
