package com.acme.orders;

import com.acme.orders.NettyServer.Answer;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.pattern.Patterns;

/** Pekko's actors behind bare Netty, which has no routes. */
public final class OnPekko {
    private final Chores chores = new Chores();
    private final ActorSystem system = ActorSystem.create("orders");
    private final ActorRef first = newClerk();
    private final ActorRef second = newClerk();
    private final ActorRef third = newClerk();

    private OnPekko() {}

    public static void main(String[] arguments) {
        OnPekko service = new OnPekko();
        service.chores.serveUntilInputEnds(NettyServer.start(service::handle));
    }

    private CompletionStage<Answer> handle(FullHttpRequest request) {
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        String path = uri.path();
        return switch (path) {
            case "/orders" -> now(201, request.content().toString(StandardCharsets.UTF_8));
            case "/busy" -> now(503, "");
            case "/broken" -> CompletableFuture.failedStage(new IllegalStateException("broken on purpose"));
            case "/later" ->
                Patterns.after(Duration.ofMillis(600), system.scheduler(), system.dispatcher(), () -> now(202, ""));
            case "/report" -> ask(first, new Clerk.Report());
            case "/invoice" -> invoice();
            case "/settings" -> now(200, chores.readSettings());
            case "/quotes" ->
                ask(first, new Clerk.Quote(false))
                        .thenCombine(ask(second, new Clerk.Quote(true)), (near, far) -> far)
                        .thenCombine(ask(third, new Clerk.Quote(false)), (far, near) -> far);
            case "/prices" -> inThreeSteps(() -> chores.price(rounds(uri)), new Clerk.Price(rounds(uri)));
            case "/taxes" -> inThreeSteps(() -> chores.tax(rounds(uri)), new Clerk.Tax(rounds(uri)));
            default -> now(path.startsWith("/orders/") ? 200 : 404, "");
        };
    }

    private CompletionStage<Answer> invoice() {
        CompletionStage<Answer> invoice = ask(first, new Clerk.Invoice());
        chores.invoiceOrdered();
        return invoice;
    }

    private CompletionStage<Answer> inThreeSteps(Supplier<String> step, Object message) {
        return now(200, step.get()).thenCompose(one -> ask(first, message)).thenCompose(two -> ask(second, message));
    }

    private ActorRef newClerk() {
        return system.actorOf(Props.create(Clerk.class, () -> new Clerk(chores)));
    }

    private static int rounds(QueryStringDecoder uri) {
        return Integer.parseInt(uri.rawQuery().substring("rounds=".length()));
    }

    private static CompletionStage<Answer> ask(ActorRef clerk, Object message) {
        return Patterns.ask(clerk, message, Duration.ofMinutes(3)).thenApply(reply -> new Answer(200, reply));
    }

    private static CompletionStage<Answer> now(int status, Object body) {
        return CompletableFuture.completedFuture(new Answer(status, body));
    }
}
