package dev.dwell.bench.memory;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.memory.LeakCase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Runs {@code dwell memory PID} on each planted leak and each healthy program, with G1, Parallel and ZGC on every JDK:
 * {@code bench/run leaks [DURATION [ROUNDS [OPTION]]]}, by default 30s, once.
 */
public final class LeaksBench {
    private static final int AT_ONCE = 4;

    private record Outcome(String collector, LeakCase planted, JsonNode report) {}

    private LeaksBench() {}

    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        String duration = arguments.length > 0 ? arguments[0] : "30s";
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1;
        String[] options = arguments.length > 2 ? new String[] {arguments[2]} : new String[0];
        ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
        try {
            List<Future<Outcome>> runs = new ArrayList<>();
            for (Jdk jdk : Jdk.all()) {
                for (String collector : List.of("G1", "Parallel", "Z")) {
                    for (int run = 0; run < rounds * LeakCase.values().length; run++) {
                        LeakCase planted = LeakCase.values()[run % LeakCase.values().length];
                        runs.add(pool.submit(() -> new Outcome(
                                jdk + ", " + collector, planted, planted.watch(jdk, collector, duration, options))));
                    }
                }
            }
            List<Outcome> outcomes = new ArrayList<>();
            for (Future<Outcome> run : runs) {
                Outcome outcome = run.get();
                outcomes.add(outcome);
                if (!outcome.planted.isRight(outcome.report)) {
                    System.out.println("Wrong: " + outcome.collector + ", " + outcome.planted + ": " + outcome.report);
                }
            }
            print(outcomes);
        } finally {
            pool.shutdownNow();
        }
    }

    private static void print(List<Outcome> outcomes) {
        System.out.println(
                "\n| | Leaks with the right line first | Heap leaks with the right field | Healthy, with no finding |");
        System.out.println("|---|---|---|---|");
        for (String collector :
                outcomes.stream().map(Outcome::collector).distinct().toList()) {
            row(
                    collector,
                    outcomes.stream()
                            .filter(one -> one.collector.equals(collector))
                            .toList());
        }
        row("All", outcomes);
    }

    private static void row(String title, List<Outcome> outcomes) {
        List<Outcome> leaks =
                outcomes.stream().filter(one -> one.planted.leaks()).toList();
        List<Outcome> held =
                outcomes.stream().filter(one -> !one.planted.holder().isEmpty()).toList();
        List<Outcome> healthy =
                outcomes.stream().filter(one -> !one.planted.leaks()).toList();
        System.out.printf(
                "| %s | %d of %d | %d of %d | %d of %d |%n",
                title,
                leaks.stream().filter(one -> one.planted.isRight(one.report)).count(),
                leaks.size(),
                held.stream()
                        .filter(one -> one.report
                                .at("/findings/0/evidence/path")
                                .asText()
                                .startsWith(one.planted.holder()))
                        .count(),
                held.size(),
                healthy.stream().filter(one -> one.planted.isRight(one.report)).count(),
                healthy.size());
    }
}
