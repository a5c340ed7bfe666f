package dev.dwell.bench.slow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sends seeded faulty requests to a {@link FaultyService}, among healthy ones. */
final class PlantedOverHttp {
    private static final int ROUNDS = 10;

    /** At most three tails of an endpoint then fall in one batch, which is as many as the agent keeps. */
    private static final long TAIL_SPACING_NANOS = 5_000_000_000L;

    private record Tail(String method, String cause) {}

    private static final List<Tail> TAILS = List.of(
            new Tail("compute", "cpu"),
            new Tail("sleep", "wait"),
            new Tail("enterMonitor", "lock"),
            new Tail("takeLock", "lock"),
            new Tail("readSocket", "io"),
            new Tail("callHttpClient", "io"));

    private final Answers answers;
    private final Service service;
    private final Postgres database;
    private final Random random;

    PlantedOverHttp(Service service, Postgres database, Answers answers, long seed) {
        this.answers = answers;
        this.service = service;
        this.database = database;
        this.random = new Random(seed);
    }

    void plantDatabaseFaults() {
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < 10; i++) {
                Stream.of("loadOneByOne", "scan", "debit", "readBalance")
                        .forEach(method -> service.send("GET /" + method + "?0"));
            }
            plantCall("loadOneByOne", "repeated", "from parts").join();
            plantCall("scan", "slow", "from stock").join();
            plantCall("scanToUpdate", "slow", "update accounts set balance = (select")
                    .join();

            CompletableFuture<?> audit = service.begin("GET /audit?" + millis());
            awaitRowLocked();
            plantCall("debit", "row-lock", "balance - ?").join();
            audit.join();

            try (Child session = database.session()) {
                session.send("begin; update accounts set balance = 0 where id = 1;");
                awaitRowLocked();
                CompletableFuture<?> debit = plantCall("debit", "row-lock", "balance - ?");
                Work.sleep(millis());
                session.send("commit;");
                debit.join();
            }

            int held = millis();
            CompletableFuture<?>[] holders = IntStream.range(0, DatabaseFaults.POOL_SIZE)
                    .mapToObj(i -> service.begin("GET /holdConnection?" + held))
                    .toArray(CompletableFuture[]::new);
            await(() -> service.send("GET /connectionsInUse").equals("" + DatabaseFaults.POOL_SIZE));
            plantCall("readBalance", "pool", "HikariDataSource").join();
            CompletableFuture.allOf(holders).join();
        }
    }

    /** Endpoints of 5 ms, all at once. One request in some hundreds takes 60 to 200 ms more. */
    void plantTails() {
        List<Thread> clients = new ArrayList<>();
        for (Tail tail : TAILS) {
            int[] millis = random.ints(ROUNDS, 60, 200).toArray();
            long first = System.nanoTime() + TAIL_SPACING_NANOS + clients.size() * TAIL_SPACING_NANOS / TAILS.size();
            clients.add(Work.start("client", () -> {
                service.send("GET /" + tail.method + "?1");
                for (int round = 0; round < ROUNDS; round++) {
                    while (System.nanoTime() < first + round * TAIL_SPACING_NANOS) {
                        service.send("GET /" + tail.method + "?0");
                        Work.sleep(8);
                    }
                    plant(
                                    tail.method,
                                    millis[round],
                                    Answers.is(tail.cause, Faults.class.getName() + "." + tail.method))
                            .join();
                }
            }));
        }
        clients.forEach(Work::join);
    }

    private CompletableFuture<?> plantCall(String method, String pattern, String partOfName) {
        return plant(method, millis(), request -> {
            JsonNode call = request.at("/calls/0");
            return call.path("pattern").asText().equals(pattern)
                    && call.path("name").asText().contains(partOfName)
                    && call.path("caller").asText().startsWith(DatabaseFaults.class.getName() + "." + method + ":");
        });
    }

    private CompletableFuture<?> plant(String method, int millis, Predicate<JsonNode> isRight) {
        return answers.plant(service, "GET /" + method + "?" + millis, isRight);
    }

    private int millis() {
        return 750 + random.nextInt(600);
    }

    private void awaitRowLocked() {
        await(() -> database.run(
                        "select count(*) from pg_stat_activity where state = 'idle in transaction' and backend_xid is not null")
                .equals("1"));
    }

    private static void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > Child.PATIENCE.toNanos()) {
                throw new IllegalStateException("a fault could not be planted");
            }
            Work.sleep(5);
        }
    }
}
