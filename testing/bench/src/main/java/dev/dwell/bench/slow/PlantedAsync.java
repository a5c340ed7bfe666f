package dev.dwell.bench.slow;

import static dev.dwell.e2e.kit.AsyncStack.CHORES;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Service;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plants seeded queues, blocked loops and fan-outs in the asynchronous service, among healthy requests. */
final class PlantedAsync {
    private static final int ROUNDS = 5;

    private final Service service;
    private final Answers answers;
    private final Random random;

    PlantedAsync(Service service, Answers answers, long seed) {
        this.service = service;
        this.answers = answers;
        this.random = new Random(seed);
    }

    void plant() {
        for (int round = 1; round <= ROUNDS; round++) {
            for (int i = 0; i < 20; i++) {
                // Two at once, so that a second connection is open for the request behind the loop.
                Stream.of(service.begin("GET /prices?rounds=1000"), service.begin("GET /orders/17"))
                        .forEach(CompletableFuture::join);
            }
            block("GET /report", "buildReport", "Building the report", "GET /invoice", round);
            block("GET /settings", "readSettings", "Reading settings", "GET /orders/17", round);
            answers.plant(service, "GET /quotes", waitsIn("askFarSupplier")).join();
        }
    }

    /** One request blocks a thread in a chore, and another waits behind it. */
    private void block(String blocker, String chore, String itsLine, String victim, int round) {
        CompletableFuture<?> blocking = answers.plant(service, blocker, waitsIn(chore));
        service.process().awaitOutput("(?s)(?:" + itsLine + ".*?){" + round + "}");
        Work.sleep(random.nextInt(200));
        CompletableFuture<?> waiting = answers.plant(
                service,
                victim,
                request -> request.path("cause").asText().equals("queued")
                        && request.at("/queues/0/busyWith").toString().contains(chore));
        Work.sleep(600 + random.nextInt(600));
        service.process().send("go on");
        CompletableFuture.allOf(blocking, waiting).join();
    }

    private static Predicate<JsonNode> waitsIn(String chore) {
        return Answers.is("wait", CHORES + "." + chore);
    }
}
