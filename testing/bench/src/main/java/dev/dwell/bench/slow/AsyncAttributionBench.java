package dev.dwell.bench.slow;

import dev.dwell.bench.agent.Figures;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.AsyncStack;
import dev.dwell.e2e.kit.HttpConnection;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Whether CPU samples land on the right request while two endpoints share the threads of WebFlux or of Kotlin's coroutines,
 * at 5,000 requests a second. Each endpoint computes in a method of its own, in three steps with a hand-over between them.
 * The peer is Dwell without hooks, following OpenTelemetry's agent.
 */
public final class AsyncAttributionBench {
    private static final int RATE = 5000;
    private static final int CONNECTIONS = 32;
    private static final int WARM_UP_SECONDS = 25;
    private static final int SECONDS = 20;
    private static final Map<String, String> CHORES = Map.of("GET /prices", "price", "GET /taxes", "tax");

    private AsyncAttributionBench() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println(
                "| JDK | Stack | Followed by | Requests a second | Right | Wrong |\n|---|---|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            for (AsyncStack stack : List.of(AsyncStack.WEBFLUX, AsyncStack.KTOR)) {
                measure(jdk, stack, true);
                measure(jdk, stack, false);
            }
        }
    }

    private static void measure(Jdk jdk, AsyncStack stack, boolean hooks) throws IOException {
        try (Scratch folder = new Scratch()) {
            Jvm jvm = Jvm.on(jdk).options("-XX:+UseG1GC", "-Xms1g", "-Xmx1g");
            if (!hooks) {
                jvm.openTelemetry().options("-Dotel.javaagent.extensions=" + Product.agentJar(), "-Ddwell.hooks=none");
            }
            double rate;
            try (Service service = stack.start(jvm.agent("file=" + folder.resolve("out")))) {
                load(service, WARM_UP_SECONDS);
                rate = load(service, SECONDS);
                service.process().finish().orFail();
            }
            Recording recording = new Recording(folder.resolve("out"));
            double all = 0;
            double right = 0;
            double wrong = 0;
            for (Map.Entry<String, String> chore : CHORES.entrySet()) {
                String frame = AsyncStack.CHORES + "." + chore.getValue() + "$";
                all += recording.weight(frame);
                for (String endpoint : CHORES.keySet()) {
                    double weight = recording.weight(frame, "--request", endpoint);
                    right += endpoint.equals(chore.getKey()) ? weight : 0;
                    wrong += endpoint.equals(chore.getKey()) ? 0 : weight;
                }
            }
            Figures.row(
                    "%d | %s | %s | %.0f | %.1f%% | %.2f%%",
                    jdk.feature(),
                    stack,
                    hooks ? "Dwell's hooks" : "OpenTelemetry",
                    rate,
                    100 * right / all,
                    100 * wrong / all);
        }
    }

    /** Returns the rate that the service kept up. */
    private static double load(Service service, int seconds) {
        AtomicLong answered = new AtomicLong();
        long end = System.nanoTime() + seconds * 1_000_000_000L;
        IntStream.range(0, CONNECTIONS)
                .mapToObj(seed -> Work.start("client", () -> answered.addAndGet(send(service, seed, end))))
                .toList()
                .forEach(Work::join);
        return (double) answered.get() / seconds;
    }

    private static long send(Service service, int seed, long end) {
        Random random = new Random(seed);
        long sent = 0;
        try (HttpConnection connection = new HttpConnection(service)) {
            for (long due = System.nanoTime(); System.nanoTime() < end; sent++) {
                due += (long) (random.nextExponential() * 1e9 * CONNECTIONS / RATE);
                LockSupport.parkNanos(due - System.nanoTime());
                connection.write((random.nextBoolean() ? "GET /prices" : "GET /taxes") + "?rounds=8000");
                if (connection.readStatus() != 200) {
                    throw new IOException("a request failed");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sent;
    }
}
