package dev.dwell.bench.hooks;

import static dev.dwell.bench.hooks.Clinics.now;

import dev.dwell.bench.agent.Figures;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Clinic;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Server;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * What each profiler costs a Spring Boot, Hibernate and PostgreSQL service at low load, saturated and idle. Dwell and
 * Pyroscope's agent send to a real server. The arguments are the length in minutes (15), of which half is warm-up, and
 * {@code long} for requests that take ten times as much CPU.
 */
public final class ServiceCostBench {
    private static final int CONNECTIONS = 4;
    private static final double SLICE_SECONDS = 1;
    private static final int IDLE_SECONDS = 30;

    private ServiceCostBench() {}

    public static void main(String[] arguments) throws IOException {
        double seconds = 60 * (arguments.length > 0 ? Double.parseDouble(arguments[0]) : 15);
        if (arguments.length > 1 && !arguments[1].equals("long")) {
            throw new IllegalArgumentException("usage: service-cost [MINUTES [long]]");
        }
        double start = now();
        try (Postgres database = Clinic.database();
                Scratch folder = new Scratch();
                Server server = Server.start(folder.resolve("data"));
                Clinics clinics = new Clinics()) {
            for (Agents agent : Agents.PROFILERS) {
                clinics.start(agent, agent.jvm(folder, server.url()).options("-XX:+AlwaysPreTouch"), database);
            }
            if (arguments.length > 1) {
                clinics.lengthenRequests();
            }
            saturate(clinics, start + 0.4 * seconds);
            clinics.serveUntil(start + 0.5 * seconds);
            clinics.measureUntil(start + 0.75 * seconds);
            saturate(clinics, start + seconds).print("Requests a second, saturated", "%.0f");
            idle(clinics);
        }
    }

    /** One JVM at a time gets all the requests that it can take. */
    private static Rounds saturate(Clinics clinics, double end) {
        Rounds rates = new Rounds();
        do {
            List<List<String>> requests = IntStream.range(0, CONNECTIONS)
                    .mapToObj(connection -> clinics.requests())
                    .toList();
            for (Clinics.Running each : clinics.shuffled()) {
                AtomicLong answered = new AtomicLong();
                double start = now();
                requests.stream()
                        .map(own -> Work.start("client", () -> {
                            for (int i = 0; now() < start + SLICE_SECONDS; i++) {
                                each.service().send(own.get(i % own.size()));
                                answered.incrementAndGet();
                            }
                        }))
                        .toList()
                        .forEach(Work::join);
                rates.add(each.agent(), answered.get() / (now() - start));
            }
        } while (now() < end);
        return rates;
    }

    private static void idle(Clinics clinics) throws IOException {
        Work.sleep((long) (1000 * Clinics.ROUND_SECONDS));
        for (Clinics.Running each : clinics.all) {
            each.clocks().read();
        }
        Work.sleep(1000 * IDLE_SECONDS);
        System.out.println("\n| Idle | The agent's own threads, of one CPU | RSS |\n|---|---|---|");
        for (Clinics.Running each : clinics.all) {
            Figures.row(
                    "%s | %.3f%% | %d MB",
                    each.agent().label,
                    each.clocks().read().agentNanos() / 1e7 / IDLE_SECONDS,
                    each.clocks().residentBytes() >> 20);
        }
    }
}
