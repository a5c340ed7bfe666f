package dev.dwell.bench.hooks;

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
    /** As long as Dwell's interval, so that each round pays for one batch. */
    private static final double ROUND_SECONDS = 10;

    private static final int OWNERS_A_TURN = 5;

    private record Running(Agents agent, Service service, ThreadClocks clocks) {}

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
    private void startUp(double seconds) {
        Rounds times = new Rounds();
        double start = now();
        do {
            for (Agents agent : shuffled(List.of(Agents.values()))) {
                double launch = now();
                try (Service clinic = Clinic.start(agent.jvm(folder), database)) {
                    clinic.send("GET /owners/2");
                    times.add(agent, now() - launch);
                }
            }
        } while ((now() - start) * (times.count() + 1) / times.count() < seconds);
        times.print("Time to the first answer", "%.2f s");
    }

    /** All JVMs at once, taking turns at the same requests. The first three fifths of the time warm them up. */
    private void cpu(double seconds) throws IOException {
        double start = now();
        List<Running> all = new ArrayList<>();
        try {
            for (Agents agent : Agents.values()) {
                Service service =
                        Clinic.start(agent.jvm(folder).options("-XX:-UseDynamicNumberOfCompilerThreads"), database);
                all.add(new Running(
                        agent, service, new ThreadClocks(service.process().pid())));
            }
            long warmUp = serveUntil(start + 0.6 * seconds, all);
            for (Running each : all) {
                each.clocks.read();
            }
            Rounds whole = new Rounds();
            Rounds serving = new Rounds();
            long measured = 0;
            do {
                long requests = serveUntil(now() + ROUND_SECONDS, all);
                measured += requests;
                for (Running each : all) {
                    ThreadClocks.Used used = each.clocks.read();
                    whole.add(each.agent, used.allNanos() / 1e3 / requests);
                    serving.add(each.agent, used.servingNanos() / 1e3 / requests);
                }
            } while (now() + ROUND_SECONDS < start + seconds);
            whole.print("CPU a request, all threads but the compilers", "%.0f us");
            serving.print("CPU a request, Tomcat's threads", "%.0f us");
            System.out.printf(
                    "%nEach JVM warmed up on %d requests, then served %.0f a second.%n",
                    warmUp, measured / (ROUND_SECONDS * whole.count()));
        } finally {
            all.forEach(each -> each.service.close());
        }
    }

    /** Returns how many requests each JVM got. */
    private long serveUntil(double end, List<Running> all) {
        long sent = 0;
        do {
            List<String> requests = new ArrayList<>();
            random.ints(OWNERS_A_TURN, 2, 301)
                    .forEach(owner -> requests.addAll(List.of(
                            "GET /owners/" + owner,
                            "GET /owners/" + owner + "/visits",
                            "GET /owners?city=City+" + owner % 30,
                            "POST /owners/" + owner + "/name?name=Owner+" + owner)));
            shuffled(all).forEach(each -> requests.forEach(each.service::send));
            sent += requests.size();
        } while (now() < end);
        return sent;
    }

    private <T> List<T> shuffled(List<T> items) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }

    private static double now() {
        return System.nanoTime() / 1e9;
    }
}
