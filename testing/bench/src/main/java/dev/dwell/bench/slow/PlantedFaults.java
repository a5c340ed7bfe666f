package dev.dwell.bench.slow;

import com.zaxxer.hikari.HikariDataSource;
import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.e2e.agent.Work;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Runs seeded faulty requests in waves. Each is named for its fault, and labelled with the right cause and culprit. A
 * third also have a smaller fault of another kind, before or after; a third run on other threads than their own.
 */
public final class PlantedFaults {
    private static final int WAVES = 24;
    private static final int PER_WAVE = 9;

    static final int COUNT = WAVES * (PER_WAVE + 1);

    private interface Step {
        void run(int millis) throws Exception;
    }

    private record Fault(String method, String cause, Step step) {}

    private final Faults faults = new Faults();
    private final HikariDataSource connections = Faults.poolOfOne();
    private final ExecutorService pool = Executors.newCachedThreadPool();
    private final Random random;

    private final List<Fault> waiting = List.of(
            new Fault("enterMonitor", "lock", faults::enterMonitor),
            new Fault("takeLock", "lock", faults::takeLock),
            new Fault("takeReadLock", "lock", faults::takeReadLock),
            new Fault("readSocket", "io", faults::readSocket),
            new Fault("callHttpClient", "io", faults::callHttpClient),
            new Fault("manyShortCalls", "io", faults::manyShortCalls),
            new Fault("sleep", "wait", faults::sleep),
            new Fault("submitToBusyPool", "queued", faults::submitToBusyPool));
    private final List<Fault> computing =
            List.of(new Fault("compute", "cpu", faults::compute), new Fault("compress", "cpu", faults::compress));
    private final Fault exhaustedPool =
            new Fault("borrowConnection", "wait", millis -> faults.borrowConnection(connections, millis));

    /** These would be the right answer for every request beside them, so they run alone. */
    private final List<Fault> global = List.of(
            new Fault("computeAmongSpinners", "runQueue", faults::computeAmongSpinners),
            new Fault("computeDuringCollections", "gc", faults::computeDuringCollections));

    private PlantedFaults(long seed) throws IOException {
        random = new Random(seed);
    }

    public static void main(String[] arguments) throws Exception {
        // Live objects, so that a full collection takes a while.
        List<int[]> ballast = Stream.generate(() -> new int[2]).limit(2_000_000).toList();
        new PlantedFaults(Long.parseLong(arguments[0])).run();
        Work.sink = ballast;
        System.exit(0);
    }

    private void run() throws Exception {
        for (Fault fault : waiting) {
            fault.step.run(1);
        }
        for (int wave = 0; wave < WAVES; wave++) {
            List<Fault> together = new ArrayList<>(List.of(pick(computing), exhaustedPool));
            Stream.generate(() -> pick(waiting))
                    .limit(PER_WAVE - together.size())
                    .forEach(together::add);
            together.stream().map(this::start).toList().forEach(Work::join);
            Work.join(start(global.get(wave % global.size())));
        }
    }

    private Thread start(Fault fault) {
        boolean mixed = random.nextInt(3) == 0;
        int millis = mixed ? 450 + random.nextInt(400) : 520 + random.nextInt(700);
        Fault other = pick(
                waiting.stream().filter(each -> !each.cause.equals(fault.cause)).toList());
        int otherMillis = (int) (millis * (0.25 + 0.25 * random.nextDouble()));
        boolean otherFirst = random.nextBoolean();
        int route = random.nextInt(9);
        int delay = random.nextInt(100);
        return Work.start("request", () -> {
            Work.sleep(delay);
            try (Request request = Dwell.request(fault.method)) {
                request.label("cause", fault.cause).label("culprit", Faults.class.getName() + "." + fault.method);
                if (mixed && otherFirst) {
                    run(other, otherMillis);
                }
                send(route, () -> run(fault, millis));
                if (mixed && !otherFirst) {
                    run(other, otherMillis);
                }
            }
        });
    }

    private void send(int route, Runnable work) {
        switch (route) {
            case 0 -> Work.get(pool.submit(Dwell.wrap(work)));
            case 1 -> CompletableFuture.runAsync(Dwell.wrap(work), pool).join();
            case 2 -> Work.get(pool.submit(Dwell.wrap(() -> send(0, work))));
            default -> work.run();
        }
    }

    private static void run(Fault fault, int millis) {
        try {
            fault.step.run(millis);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private Fault pick(List<Fault> from) {
        return from.get(random.nextInt(from.size()));
    }
}
