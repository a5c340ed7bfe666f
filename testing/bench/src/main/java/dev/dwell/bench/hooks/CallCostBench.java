package dev.dwell.bench.hooks;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.bench.agent.Figures;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.runner.RunnerException;

/**
 * What an agent adds to a JDBC call on a driver that does nothing. A request makes 20 calls of four statements. Dwell's
 * baseline is {@code hooks=none}, which pays for the request too; OpenTelemetry's is no agent.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(CallCostBench.CALLS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 8, time = 1)
@Fork(1)
@State(Scope.Thread)
public class CallCostBench {
    static final int CALLS = 20;

    private final String[] texts = {
        "select o1_0.id,o1_0.city,o1_0.name from owners o1_0 where o1_0.id=?",
        "select p1_0.owner_id,p1_0.id,p1_0.name from pets p1_0 where p1_0.owner_id=?",
        "select v1_0.pet_id,v1_0.id,v1_0.reason from visits v1_0 where v1_0.pet_id=?",
        "select name from vets where id in (?,?,?) and state='active'"
    };
    private final PreparedStatement[] prepared = new PreparedStatement[texts.length];
    private final Connection connection;

    public CallCostBench() {
        try {
            connection = StubDriver.connect();
            for (int i = 0; i < texts.length; i++) {
                prepared[i] = connection.prepareStatement(texts[i]);
            }
        } catch (ReflectiveOperationException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] arguments) throws IOException, RunnerException {
        System.out.println("| JDK | Agent | What | Time a call | Added |\n|---|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            Forks forks = new Forks(CallCostBench.class, jdk);
            try (Scratch folder = new Scratch()) {
                forks.print(
                        "Dwell",
                        forks.dwell(folder.resolve("all")),
                        forks.dwell(folder.resolve("none"), "-Ddwell.hooks=none"));
                if (!new Recording(folder.resolve("all"))
                        .read(List.of("endpoints"))
                        .toString()
                        .contains("from visits")) {
                    throw new IllegalStateException("the hooks did not see the stub driver's calls");
                }
            }
            forks.print("OpenTelemetry, no exporter", forks.openTelemetry(), forks.bare());
        }
        System.out.println("\n| Agent | Jar |\n|---|---|");
        Figures.row("Dwell | %.1f MB", Files.size(Product.agentJar()) / 1e6);
        Figures.row("OpenTelemetry | %.1f MB", Files.size(Product.openTelemetryJar()) / 1e6);
    }

    @Benchmark
    public void execute(Blackhole results) throws SQLException {
        try (Request request = Dwell.request("GET /owners/{id}")) {
            for (int i = 0; i < CALLS; i++) {
                results.consume(prepared[i % texts.length].execute());
            }
        }
    }

    @Benchmark
    public void prepareExecuteClose(Blackhole results) throws SQLException {
        try (Request request = Dwell.request("GET /owners/{id}")) {
            for (int i = 0; i < CALLS; i++) {
                try (PreparedStatement statement = connection.prepareStatement(texts[i % texts.length])) {
                    results.consume(statement.execute());
                }
            }
        }
    }
}
