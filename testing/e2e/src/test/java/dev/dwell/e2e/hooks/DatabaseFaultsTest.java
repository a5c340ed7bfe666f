package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.Recorded.assertText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Clinic;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** One run of the clinic through all its faults, with the agent's flag and a file, and no other setting. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DatabaseFaultsTest {
    private static final String N_PLUS_ONE = "1".repeat(32);
    private static final String NO_INDEX = "2".repeat(32);
    private static final String LOCKED_INSIDE = "3".repeat(32);
    private static final String LOCKED_OUTSIDE = "4".repeat(32);
    private static final String NO_CONNECTION = "5".repeat(32);
    private static final String ASYNCHRONOUS = "6".repeat(32);
    private static final int HEALTHY_ROUNDS = 20;
    private static final String DEBTORS = "select count(*) from owners o where (select sum(cents) from invoices i"
            + " where i.owner_id = o.id and i.state <> ?) > ?";
    private static final String RENAME = "update owners.* set name=\\? where .*id=\\?";

    private Scratch folder;
    private Recorded recorded;
    private String databaseLog;
    private long reminders;

    Service start(Jvm jvm, Postgres database) throws IOException {
        return Clinic.start(jvm, database);
    }

    @BeforeAll
    void runThroughTheFaults() throws IOException {
        Installed.postgres();
        folder = new Scratch();
        Path out = folder.resolve("out");
        Jvm jvm = Recorded.plainJvm(Jdk.current()).agent("file=" + out).options("-Dclinic.reminders.cron=* * * * * *");
        try (Postgres database = Clinic.database("log_statement=all");
                Service clinic = start(jvm, database)) {
            ClinicFaults.delayVisits(database);
            ClinicFaults faults = new ClinicFaults(clinic, database);
            for (int round = 0; round < HEALTHY_ROUNDS; round++) {
                faults.healthyRound(100 + round);
            }
            faults.nPlusOne(N_PLUS_ONE);
            faults.missingIndex(NO_INDEX);
            faults.rowLockedByAnotherRequest(LOCKED_INSIDE);
            faults.rowLockedFromOutside(LOCKED_OUTSIDE);
            faults.exhaustedPool(NO_CONNECTION);
            faults.send("GET /vets/3/rota", ASYNCHRONOUS).join();
            clinic.expect(500, "GET /vets/3/photo");
            clinic.expect(404, "GET /wp-login.php");
            clinic.process().awaitOutput("Reminders sent");

            recorded = Recorded.atExit(clinic.process(), out);
            reminders = clinic.process()
                    .out()
                    .lines()
                    .filter(line -> line.startsWith("Reminders sent"))
                    .count();
            databaseLog = database.log();
        }
    }

    @AfterAll
    void deleteTheRecording() throws IOException {
        if (folder != null) {
            folder.close();
        }
    }

    @Test
    void anNPlusOneHasItsStatementItsCountAndItsLine() throws IOException {
        JsonNode call = heaviestCall(N_PLUS_ONE, "GET /owners/{ownerId}/visits", "sql", "repeated");

        assertText(call, "name").matches(ClinicFaults.VISITS);
        assertThat(call.path("count").asLong()).isEqualTo(ClinicFaults.PETS);
        assertThat(call.path("totalMs").asDouble()).isGreaterThan(2.0 * ClinicFaults.PETS);
        assertText(call, "caller").isEqualTo(ClinicFaults.line("OwnerController", "countVisits", "pet.visits.size()"));
    }

    @Test
    void aSlowStatementHasItsTextWithoutLiteralsAndItsLine() throws IOException {
        JsonNode call = heaviestCall(NO_INDEX, "GET /debtors", "sql", "slow");

        assertText(call, "name").isEqualTo(DEBTORS);
        assertThat(call.path("count").asLong()).isEqualTo(1);
        assertThat(call.path("rowLockMs").asDouble()).isZero();
        assertText(call, "caller")
                .isEqualTo(ClinicFaults.line("OwnerController", "countDebtors", "owners.countDebtors()"));
    }

    @Test
    void aRowLockNamesTheRequestThatHeldIt() throws IOException {
        assertText(assertRowLock(LOCKED_INSIDE), "rowLockHolder").isEqualTo("POST /owners/{ownerId}/city");
    }

    @Test
    void aRowLockHeldFromOutsideNamesNoRequest() throws IOException {
        assertThat(assertRowLock(LOCKED_OUTSIDE).path("rowLockHolder").textValue())
                .isNullOrEmpty();
    }

    @Test
    void anExhaustedPoolHasItsNameAndTheLineThatWaited() throws IOException {
        JsonNode call = heaviestCall(NO_CONNECTION, "GET /vets", "connection", "pool");

        assertText(call, "name").isEqualTo("HikariDataSource");
        assertThat(call.path("totalMs").asDouble()).isGreaterThan(1400);
        assertText(call, "caller").isEqualTo(ClinicFaults.line("VetController", "list", "select name from vets"));
    }

    @Test
    void eachFaultIsAFinding() {
        List<JsonNode> findings = recorded.findings();

        assertFinding(findings, "repeated-call", "from visits", "OwnerController.countVisits");
        assertFinding(findings, "slow-call", "from invoices", "OwnerController.countDebtors");
        assertFinding(findings, "slow-call", "set name=?", "OwnerController.rename");
        assertFinding(findings, "pool-starved", "HikariDataSource", "VetController.list");
    }

    @Test
    void requestsAreCountedOnceByRoute() {
        Map<String, Long> counts = recorded.counts();
        counts.remove("GET /pool/waiting");

        assertThat(counts)
                .containsOnly(
                        entry("GET /owners/{ownerId}", (long) HEALTHY_ROUNDS),
                        entry("GET /owners", (long) HEALTHY_ROUNDS),
                        entry("POST /owners/{ownerId}/name", HEALTHY_ROUNDS + 2L),
                        entry("GET /vets", HEALTHY_ROUNDS + 1L),
                        entry("GET /owners/{ownerId}/visits", 1L),
                        entry("GET /debtors", 1L),
                        entry("POST /owners/{ownerId}/city", 5L),
                        entry("POST /approvals", 5L),
                        entry("GET /vets/{vetId}/rota", 1L),
                        entry("GET /vets/{vetId}/photo", 1L),
                        entry("GET [unmatched]", 1L),
                        entry("ReminderJob.send", reminders));
        assertThat(recorded.errors()).containsOnly(entry("GET /vets/{vetId}/photo", 1L));
    }

    @Test
    void statementCountsAreThoseInTheDatabasesLog() {
        Map<String, Long> logged = new TreeMap<>();
        // An entry's further lines start with a tab. What the driver and Hibernate ask at start-up is in no request.
        Pattern.compile("(?m)^clinic LOG:  (?:execute [^:]+|statement): (.*)$")
                .matcher(databaseLog.replace("\n\t", " "))
                .results()
                .map(match -> match.group(1).strip().replaceAll("\\$\\d+|'written-off'|7654321|0\\.7", "?"))
                .map(statement -> statement.equals("COMMIT") ? "commit" : statement)
                .filter(statement -> statement.matches("commit|.*\\b(owners|pets|visits|vets|reminders|pg_sleep)\\b.*"))
                .forEach(statement -> logged.merge("sql " + statement, 1L, Long::sum));
        Map<String, Long> counted = new TreeMap<>();
        recorded.counts()
                .keySet()
                .forEach(name -> recorded.calls(name).forEach((call, count) -> counted.merge(call, count, Long::sum)));
        counted.remove("connection HikariDataSource");

        assertThat(logged).hasSizeGreaterThan(8).containsValue(ClinicFaults.PETS);
        assertThat(counted).isEqualTo(logged);
    }

    @Test
    void noLiteralParameterQueryOrHeaderIsInTheRecording() throws IOException {
        assertThat(databaseLog).contains("query-secret", "parameter-secret", "written-off", "7654321");
        assertThat(recorded.bytes()).contains(DEBTORS).doesNotContain("-secret", "written-off", "7654321", "wp-login");
    }

    @Test
    void anAsynchronousControllerKeepsTheWorkOfItsOtherThread() throws IOException {
        JsonNode call = heaviestCall(ASYNCHRONOUS, "GET /vets/{vetId}/rota", "sql", "slow");

        assertText(call, "name").isEqualTo("select pg_sleep(?)");
        assertThat(call.path("totalMs").asDouble()).isGreaterThanOrEqualTo(700);
        assertText(call, "caller").isEqualTo(ClinicFaults.line("VetController", "planRota", "pg_sleep"));
    }

    @Test
    void theServiceAndItsOwnCodeAreFoundWithoutASetting() {
        JsonNode request = recorded.traced(NO_INDEX);

        assertText(request, "service").isEqualTo("pet-clinic");
        assertText(request, "cause").isEqualTo("io");
        assertText(request, "culprit").isEqualTo("com.clinic.OwnerController.countDebtors");
    }

    private JsonNode assertRowLock(String trace) throws IOException {
        JsonNode call = heaviestCall(trace, "POST /owners/{ownerId}/name", "sql", "row-lock");
        assertText(call, "name").matches(RENAME);
        assertThat(call.path("rowLockMs").asDouble()).as("%s", call).isGreaterThan(1400);
        assertText(call, "caller").isEqualTo(ClinicFaults.line("OwnerController", "rename", "owners.rename("));
        return call;
    }

    private JsonNode heaviestCall(String trace, String name, String kind, String pattern) {
        JsonNode request = recorded.traced(trace);
        assertText(request, "name").isEqualTo(name);
        assertText(request, "status").isEqualTo("200");
        JsonNode call = request.at("/calls/0");
        assertText(call, "kind").isEqualTo(kind);
        assertText(call, "pattern").isEqualTo(pattern);
        return call;
    }

    static void assertFinding(List<JsonNode> findings, String code, String... words) {
        assertThat(findings).anySatisfy(finding -> {
            assertText(finding, "code").isEqualTo(code);
            assertThat(finding.toString()).contains(words);
        });
    }
}
