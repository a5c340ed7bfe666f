package dev.dwell.bench.agent;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** The time from starting a JVM to its {@code main}, with the profilers taking turns. */
public final class StartupBench {
    private static final int ROUNDS = 9;

    private StartupBench() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println("| JDK | Profiler | Median time to main | Added |\n|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            Map<String, List<Double>> millis = new LinkedHashMap<>();
            for (int round = 0; round < ROUNDS; round++) {
                for (Profilers profiler : Profilers.DEFAULTS) {
                    try (Scratch folder = new Scratch()) {
                        millis.computeIfAbsent(profiler.label, key -> new ArrayList<>())
                                .add(timeToMain(profiler.jvm(jdk, folder)));
                    }
                }
                try (Scratch folder = new Scratch()) {
                    millis.computeIfAbsent("an agent that does nothing", key -> new ArrayList<>())
                            .add(timeToMain(Jvm.on(jdk).options("-javaagent:" + emptyAgent(folder))));
                }
            }
            double plain = Figures.median(Objects.requireNonNull(millis.get(Profilers.NONE.label)));
            millis.forEach((label, times) -> Figures.row(
                    "%d | %s | %.0f ms | %.0f ms",
                    jdk.feature(), label, Figures.median(times), Figures.median(times) - plain));
        }
    }

    /** On Linux {@code nanoTime} is one clock for all processes. */
    private static double timeToMain(Jvm jvm) {
        long start = System.nanoTime();
        return (Figures.after("main", jvm.run(Hello.class).orFail().out()) - start) / 1e6;
    }

    /** The floor for any Java agent. */
    private static Path emptyAgent(Scratch folder) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Hello.class.getName());
        Path jar = folder.resolve("empty.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar;
    }

    /** Prints when it began. */
    public static final class Hello {
        private Hello() {}

        public static void premain(String arguments) {}

        public static void main(String[] arguments) {
            long now = System.nanoTime();
            System.out.print("main ");
            System.out.println(now);
        }
    }
}
