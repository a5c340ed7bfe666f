package dev.dwell.bench.agent;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The time from starting a JVM to its {@code main}, with the profilers taking turns. */
public final class StartupBench {
    private static final int ROUNDS = 15;

    private StartupBench() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println("| JDK | Profiler | Median time to main | Added |\n|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            Map<Profilers, List<Double>> millis = new EnumMap<>(Profilers.class);
            for (int round = 0; round < ROUNDS; round++) {
                for (Profilers profiler : Profilers.values()) {
                    millis.computeIfAbsent(profiler, key -> new ArrayList<>()).add(timeToMain(jdk, profiler));
                }
            }
            double plain = Figures.median(Objects.requireNonNull(millis.get(Profilers.NONE)));
            millis.forEach((profiler, times) -> Figures.row(
                    "%d | %s | %.0f ms | %.0f ms",
                    jdk.feature(), profiler.label, Figures.median(times), Figures.median(times) - plain));
        }
    }

    /** On Linux {@code nanoTime} is one clock for all processes. */
    private static double timeToMain(Jdk jdk, Profilers profiler) throws IOException {
        try (Scratch folder = new Scratch()) {
            Jvm jvm = profiler.jvm(jdk, folder);
            long start = System.nanoTime();
            return (Figures.after("main", jvm.run(Hello.class).orFail().out()) - start) / 1e6;
        }
    }

    /** Prints when it began. */
    public static final class Hello {
        private Hello() {}

        public static void main(String[] arguments) {
            long now = System.nanoTime();
            System.out.print("main ");
            System.out.println(now);
        }
    }
}
