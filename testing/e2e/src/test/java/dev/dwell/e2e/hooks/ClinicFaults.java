package dev.dwell.e2e.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Brings about each of the clinic's faults. The request that suffers carries the given trace id. */
record ClinicFaults(Service clinic, Postgres database) {
    /** Of the shelter, as {@code schema.sql} has it. */
    static final long PETS = 376;

    static final String VISITS = "select .* from visits \\w+ where \\w+\\.pet_id=\\?";

    private static final int POOL_SIZE = 4;

    /** Puts the visits 2 ms away, as a network would, so that their N+1 is slow on any machine. */
    static void delayVisits(Postgres database) {
        database.run("alter table visits enable row level security;"
                + "create policy far on visits using ((select pg_sleep(0.002))::text = '')");
    }

    /** The frame of the one line in the clinic's source that holds this code. */
    static String line(String type, String method, String code) throws IOException {
        List<String> lines = Files.readAllLines(
                Product.root().resolve("testing/e2e/clinic/src/main/java/com/clinic/" + type + ".java"));
        int[] found = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).contains(code))
                .toArray();
        assertThat(found).hasSize(1);
        return "com.clinic." + type + "." + method + ":" + (found[0] + 1);
    }

    void healthyRound(int owner) {
        clinic.send("GET /owners/" + owner);
        clinic.send("GET /owners?city=query-secret", "Authorization", "Bearer header-secret");
        clinic.send("POST /owners/" + owner + "/name?name=parameter-secret");
        clinic.send("GET /vets");
    }

    void nPlusOne(String trace) {
        assertThat(send("GET /owners/1/visits", trace).join().body()).isEqualTo("" + 2 * PETS);
    }

    void missingIndex(String trace) {
        assertAnswered(send("GET /debtors", trace));
    }

    void rowLockedByAnotherRequest(String trace) {
        CompletableFuture<HttpResponse<String>> holder = clinic.begin("POST /owners/7/city?city=parameter-secret");
        awaitOpenUpdates(1);
        CompletableFuture<HttpResponse<String>> waiter = waitForRow(7, trace);
        clinic.send("POST /approvals");
        assertAnswered(holder);
        assertAnswered(waiter);
    }

    void rowLockedFromOutside(String trace) {
        try (Child session = database.session()) {
            session.send("begin; update owners set city = 'Elsewhere' where id = 8;");
            awaitOpenUpdates(1);
            CompletableFuture<HttpResponse<String>> waiter = waitForRow(8, trace);
            session.send("commit;");
            assertAnswered(waiter);
        }
    }

    void exhaustedPool(String trace) {
        List<CompletableFuture<HttpResponse<String>>> holders = IntStream.range(0, POOL_SIZE)
                .mapToObj(i -> clinic.begin("POST /owners/" + (10 + i) + "/city?city=parameter-secret"))
                .toList();
        awaitOpenUpdates(POOL_SIZE);
        CompletableFuture<HttpResponse<String>> waiter = send("GET /vets", trace);
        await().atMost(Child.PATIENCE)
                .during(Duration.ofMillis(1500))
                .until(() -> !clinic.send("GET /pool/waiting").equals("0"));
        holders.forEach(holder -> clinic.send("POST /approvals"));
        holders.forEach(ClinicFaults::assertAnswered);
        assertAnswered(waiter);
    }

    CompletableFuture<HttpResponse<String>> send(String request, String trace) {
        return clinic.begin(request, "traceparent", Recorded.traceparent(trace));
    }

    /** Returns once the database says that the request has waited for the row for 1.5 s. */
    private CompletableFuture<HttpResponse<String>> waitForRow(int owner, String trace) {
        CompletableFuture<HttpResponse<String>> waiter =
                send("POST /owners/" + owner + "/name?name=parameter-secret", trace);
        awaitSessions(1, "wait_event_type = 'Lock' and now() - query_start > '1.5 s'");
        return waiter;
    }

    private void awaitOpenUpdates(int count) {
        awaitSessions(count, "state = 'idle in transaction' and backend_xid is not null");
    }

    private void awaitSessions(int count, String condition) {
        await().atMost(Child.PATIENCE)
                .until(() -> database.run("select count(*) from pg_stat_activity where " + condition)
                        .equals("" + count));
    }

    private static void assertAnswered(CompletableFuture<HttpResponse<String>> response) {
        assertThat(response.join().statusCode()).isEqualTo(200);
    }
}
