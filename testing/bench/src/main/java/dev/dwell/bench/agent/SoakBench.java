package dev.dwell.bench.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Server;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;

/**
 * Runs the agent for 20 minutes, or as many as the argument says, with thread churn and class unloading, and with the
 * server killed for half of every four minutes. It prints a row for each half.
 */
public final class SoakBench {
    private static final int HALF_MINUTES = 2;

    private SoakBench() {}

    public static void main(String[] arguments) throws IOException {
        int minutes = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 20;
        int port = Server.freePort();
        Map<Jdk, Child> children = new LinkedHashMap<>();
        try (Scratch folder = new Scratch()) {
            for (Jdk jdk : Jdk.all()) {
                Path temporary = Files.createDirectory(folder.resolve("tmp" + jdk.feature()));
                children.put(
                        jdk,
                        Jvm.on(jdk)
                                .agent("server=http://127.0.0.1:" + port, "service=soak" + jdk.feature())
                                .options("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-Djava.io.tmpdir=" + temporary)
                                .start(Churn.class));
            }
            System.out.println("| JDK | Minute | Server | RSS | Live heap | Threads | Open files | Temporary files"
                    + " | Classes unloaded |\n|---|---|---|---|---|---|---|---|---|");
            for (int minute = HALF_MINUTES; minute <= minutes; minute += HALF_MINUTES) {
                boolean up = minute % (2 * HALF_MINUTES) == 0;
                try (Server server = up ? Server.startOnPort(port, folder.resolve("data")) : null) {
                    Work.sleep(HALF_MINUTES * 60_000L);
                    for (Map.Entry<Jdk, Child> each : children.entrySet()) {
                        report(each.getKey(), each.getValue(), minute, server != null, folder);
                    }
                }
            }
            children.values()
                    .forEach(child -> System.out.print(child.finish().orFail().err()));
        } finally {
            children.values().forEach(Child::close);
        }
    }

    private static void report(Jdk jdk, Child child, int minute, boolean up, Scratch folder) throws IOException {
        child.send(Integer.toString(minute));
        Matcher line = child.awaitOutput("minute " + minute + " heap (\\d+) unloaded (\\d+)");
        Figures.row(
                "%d | %d | %s | %.0f MB | %.1f MB | %d | %d | %d | %s",
                jdk.feature(),
                minute,
                up ? "up" : "down",
                Figures.megabytes(child.pid(), "VmRSS"),
                Long.parseLong(line.group(1)) / 1e6,
                count(Path.of("/proc/" + child.pid() + "/task"), 1),
                count(Path.of("/proc/" + child.pid() + "/fd"), 1),
                count(folder.resolve("tmp" + jdk.feature()), 2),
                line.group(2));
    }

    private static long count(Path folder, int depth) {
        long count = 0;
        for (File entry : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            count += depth > 1 && entry.isDirectory() ? count(entry.toPath(), depth - 1) : 1;
        }
        return count;
    }

    /** Serves each request on a new thread, with code from a new class loader; one in forty is slow. */
    public static final class Churn {
        private Churn() {}

        public static void main(String[] arguments) {
            Work.start("churn", () -> {
                for (long i = 1; ; i++) {
                    long number = i;
                    Work.start("request-" + i, () -> serve(number));
                    Work.sleep(50);
                    if (i % 200 == 0) {
                        System.gc();
                    }
                }
            });
            Work.obey(minute -> {
                System.gc();
                System.out.println("minute " + minute + " heap "
                        + ManagementFactory.getMemoryMXBean()
                                .getHeapMemoryUsage()
                                .getUsed() + " unloaded "
                        + ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
            });
        }

        private static void serve(long number) {
            try (Request request = Dwell.request("GET /churn/" + number % 20);
                    URLClassLoader loader = new URLClassLoader(
                            new URL[] {Product.locationOf(Work.class).toUri().toURL()},
                            ClassLoader.getPlatformClassLoader())) {
                request.trace(Long.toHexString(number), "1");
                loader.loadClass(Work.class.getName())
                        .getMethod("spin", long.class)
                        .invoke(null, 200_000L);
                Work.sink = new byte[100_000];
                Work.sleep(number % 40 == 0 ? 600 : 0);
            } catch (IOException | ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
