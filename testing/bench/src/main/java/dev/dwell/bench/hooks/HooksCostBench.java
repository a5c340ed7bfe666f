package dev.dwell.bench.hooks;

import static dev.dwell.bench.hooks.Clinics.now;

import dev.dwell.e2e.kit.Clinic;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Start-up time and CPU a request of a Spring Boot, Hibernate and PostgreSQL service under each agent. The arguments
 * are the length in minutes (10), and {@code start} or {@code cpu} to spend them all on one of the two.
 */
public final class HooksCostBench {
    private final Random random = new Random(1);
    private final Postgres database;
    private final Scratch folder;

    private HooksCostBench(Postgres database, Scratch folder) {
        this.database = database;
        this.folder = folder;
    }

    public static void main(String[] arguments) throws IOException {
        double seconds = 60 * (arguments.length > 0 ? Double.parseDouble(arguments[0]) : 10);
        try (Postgres database = Clinic.database();
                Scratch folder = new Scratch()) {
            HooksCostBench bench = new HooksCostBench(database, folder);
            switch (arguments.length > 1 ? arguments[1] : "both") {
                case "start" -> bench.startUp(seconds);
                case "cpu" -> bench.cpu(seconds);
                case "both" -> {
                    bench.startUp(0.35 * seconds);
                    bench.cpu(0.65 * seconds);
                }
                default -> throw new IllegalArgumentException("usage: hooks-cost [MINUTES [start|cpu]]");
            }
        }
    }

    /** One JVM at a time, in a new order each round, until it has answered a first request. */
    private void startUp(double seconds) throws IOException {
        List<Agents> order = new ArrayList<>(Agents.HOOKED);
        Rounds times = new Rounds();
        double start = now();
        do {
            Collections.shuffle(order, random);
            for (Agents agent : order) {
                double launch = now();
                try (Service clinic = Clinic.start(agent.jvm(folder, ""), database)) {
                    clinic.send("GET /owners/2");
                    times.add(agent, now() - launch);
                }
            }
        } while ((now() - start) * (times.count() + 1) / times.count() < seconds);
        times.print("Time to the first answer", "%.2f s");
    }

    /** The first three fifths of the time warm the JVMs up. */
    private void cpu(double seconds) throws IOException {
        double start = now();
        try (Clinics clinics = new Clinics()) {
            for (Agents agent : Agents.HOOKED) {
                clinics.start(agent, agent.jvm(folder, ""), database);
            }
            clinics.serveUntil(start + 0.6 * seconds);
            clinics.measureUntil(start + seconds);
        }
    }
}
