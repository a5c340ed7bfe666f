package dev.dwell.bench.agent;

import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Locale;

/** With every core busy: the CPU used outside the application's threads, and the resident memory on a fixed heap. */
public final class FootprintBench {
    private static final int WARM_UP_SECONDS = 22;
    private static final int SECONDS = 30;

    private FootprintBench() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println("| JDK | Profiler | CPU outside the application | RSS |\n|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            for (Profilers profiler : Profilers.chosen(arguments, Profilers.DEFAULTS)) {
                measure(jdk, profiler);
            }
        }
        System.out.printf(Locale.ROOT, "dwell-agent.jar: %.1f MB%n", Files.size(Product.agentJar()) / 1e6);
    }

    /** Dwell sends to a real server here, so that the exporter's cost counts. */
    private static void measure(Jdk jdk, Profilers profiler) throws IOException {
        try (Scratch folder = new Scratch();
                Server server = profiler == Profilers.DWELL ? Server.start(folder.resolve("data")) : null) {
            Jvm jvm = server == null ? profiler.jvm(jdk, folder) : Jvm.on(jdk).agent("server=" + server.url());
            String out = jvm.options("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC")
                    .run(Busy.class)
                    .orFail()
                    .out();
            Figures.row(
                    "%d | %s | %.2f%% | %.0f MB",
                    jdk.feature(), profiler.label, 100 * Figures.after("outside", out), Figures.after("rss", out));
        }
    }

    /** Prints the CPU of all other threads as a share of the machine. */
    public static final class Busy {
        private Busy() {}

        public static void main(String[] arguments) throws IOException {
            Allocators allocators = new Allocators();
            Work.sleep(WARM_UP_SECONDS * 1000L);
            long before = Figures.processCpuNanos() - allocators.cpuNanos();
            Work.sleep(SECONDS * 1000L);
            long outside = Figures.processCpuNanos() - allocators.cpuNanos() - before;
            System.out.println(
                    "outside " + outside / (SECONDS * 1e9 * Runtime.getRuntime().availableProcessors()));
            System.out.println(
                    "rss " + Figures.megabytes(ProcessHandle.current().pid(), "VmRSS"));
        }
    }
}
