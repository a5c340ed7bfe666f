package dev.dwell.bench.agent;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Throughput with 100,000 virtual threads, against a bare JVM's, on the newest JDK. The JVMs take turns, in a new order
 * each round, and each is measured for the length of one batch. Arguments: {@code tasks}, or {@code requests} to make each
 * thread a request; and the number of rounds, which take about a minute each.
 */
public final class VirtualThreadsBench {
    private static final int WARM_UP_SECONDS = 4;
    private static final int MEASURED_SECONDS = 10;
    private static final int ROUNDS = 4;

    private enum Setup {
        BARE("no agent"),
        /** Any Java agent makes the JVM tell its tool interface of each mount. */
        IDLE("Dwell loaded, but off"),
        DWELL("Dwell"),
        OPEN_TELEMETRY("OpenTelemetry, no exporter");

        final String label;

        Setup(String label) {
            this.label = label;
        }
    }

    private VirtualThreadsBench() {}

    public static void main(String[] arguments) throws IOException {
        Jdk jdk = Jdk.newest();
        if (jdk.feature() < 21) {
            throw new IllegalStateException("name a JDK 21 or later in DWELL_TEST_JDKS");
        }
        String load = arguments.length > 0 ? arguments[0] : "tasks";
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : ROUNDS;
        Map<Setup, List<String>> outputs = new EnumMap<>(Setup.class);
        List<Setup> order = new ArrayList<>(List.of(Setup.values()));
        for (int round = 0; round < rounds; round++) {
            for (Setup setup : order) {
                outputs.computeIfAbsent(setup, key -> new ArrayList<>()).add(run(jdk, setup, load));
            }
            Collections.rotate(order, 1);
        }
        double bare = Figures.median(figures("rate", outputs.getOrDefault(Setup.BARE, List.of())));
        System.out.println("| JDK | Load | Agent | Tasks a second | Of a bare JVM's | Runs | CPU a task |");
        System.out.println("|---|---|---|---|---|---|---|");
        outputs.forEach((setup, runs) -> {
            List<Double> rates = figures("rate", runs);
            Figures.row(
                    "%d | %s | %s | %,.0f | %.1f%% | %.0f%% to %.0f%% | %.1f µs",
                    jdk.feature(),
                    load,
                    setup.label,
                    Figures.median(rates),
                    100 * Figures.median(rates) / bare,
                    100 * Collections.min(rates) / bare,
                    100 * Collections.max(rates) / bare,
                    Figures.median(figures("cpu", runs)));
        });
    }

    private static String run(Jdk jdk, Setup setup, String load) throws IOException {
        try (Scratch folder = new Scratch()) {
            Jvm bare = Jvm.on(jdk).options("-XX:+UseG1GC", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");
            Jvm jvm = switch (setup) {
                case BARE -> bare;
                case IDLE -> bare.agent();
                case DWELL -> bare.agent("file=" + folder.resolve("out"), "start.wait=true");
                case OPEN_TELEMETRY -> bare.openTelemetry();
            };
            return jvm.run(VirtualLoad.class, WARM_UP_SECONDS, MEASURED_SECONDS, load)
                    .orFail()
                    .out();
        }
    }

    private static List<Double> figures(String name, List<String> outputs) {
        return outputs.stream().map(output -> Figures.after(name, output)).toList();
    }
}
