package dev.dwell.bench.hooks;

import dev.dwell.e2e.kit.Clinic;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The same service under several agents at once. They take turns at the same requests, so each is under low load. */
final class Clinics implements AutoCloseable {
    /** As long as Dwell's interval, so that each round pays for one batch. */
    static final double ROUND_SECONDS = 10;

    private static final int OWNERS_A_TURN = 5;
    private static final int SHELTER = 1;

    record Running(Agents agent, Service service, ThreadClocks clocks) {}

    final List<Running> all = new ArrayList<>();

    private final Random random = new Random(1);
    private boolean longRequests;

    /** Has a quarter of the requests count the shelter's visits, with a statement for each of its 376 pets. */
    void lengthenRequests() {
        longRequests = true;
    }

    void start(Agents agent, Jvm jvm, Postgres database) {
        Service service = Clinic.start(jvm.options("-XX:-UseDynamicNumberOfCompilerThreads"), database);
        all.add(new Running(agent, service, new ThreadClocks(service.process().pid())));
    }

    /** Returns how many requests each JVM got. */
    long serveUntil(double end) {
        long sent = 0;
        do {
            List<String> requests = requests();
            shuffled().forEach(each -> requests.forEach(each.service::send));
            sent += requests.size();
        } while (now() < end);
        return sent;
    }

    /** Prints the CPU that a request takes, over rounds until the end. */
    void measureUntil(double end) throws IOException {
        for (Running each : all) {
            each.clocks.read();
        }
        Rounds whole = new Rounds();
        Rounds serving = new Rounds();
        Rounds own = new Rounds();
        Rounds compilers = new Rounds();
        long measured = 0;
        do {
            double start = now();
            long requests = serveUntil(start + ROUND_SECONDS);
            measured += requests;
            for (Running each : all) {
                ThreadClocks.Used used = each.clocks.read();
                whole.add(each.agent, used.allNanos() / 1e3 / requests);
                serving.add(each.agent, used.servingNanos() / 1e3 / requests);
                own.add(each.agent, used.agentNanos() / 1e7 / (now() - start));
                compilers.add(each.agent, used.compilerNanos() / 1e7 / (now() - start));
            }
        } while (now() + ROUND_SECONDS < end);
        whole.print("CPU a request, all threads but the compilers", "%.0f us");
        serving.print("CPU a request, Tomcat's threads", "%.0f us");
        own.printMedians("The agent's own threads, of one CPU", "%.2f%%");
        compilers.printMedians("The JIT compilers, of one CPU", "%.2f%%");
        System.out.printf("%nEach JVM served %.0f requests a second.%n", measured / (ROUND_SECONDS * whole.count()));
    }

    List<String> requests() {
        List<String> requests = new ArrayList<>();
        random.ints(OWNERS_A_TURN, 2, 301)
                .forEach(owner -> requests.addAll(List.of(
                        "GET /owners/" + owner,
                        "GET /owners/" + (longRequests ? SHELTER : owner) + "/visits",
                        "GET /owners?city=City+" + owner % 30,
                        "POST /owners/" + owner + "/name?name=Owner+" + owner)));
        return requests;
    }

    List<Running> shuffled() {
        List<Running> copy = new ArrayList<>(all);
        Collections.shuffle(copy, random);
        return copy;
    }

    static double now() {
        return System.nanoTime() / 1e9;
    }

    @Override
    public void close() {
        all.forEach(each -> each.service.close());
    }
}
