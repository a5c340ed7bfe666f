package dev.dwell.bench.slow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.bench.agent.Figures;
import dev.dwell.e2e.kit.AsyncStack;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Service;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How often {@code dwell slow} names a planted fault: its cause and culprit, or for the database its pattern, statement
 * and caller. A fault that is not listed counts as wrong. The arguments are the seed, and any of {@code threads},
 * {@code database}, {@code tails} and {@code async} to run only those.
 */
public final class PlantedFaultsBench {
    private PlantedFaultsBench() {}

    public static void main(String[] arguments) throws IOException {
        long seed = arguments.length > 0 ? Long.parseLong(arguments[0]) : 1;
        List<String> groups = arguments.length > 1
                ? List.of(arguments).subList(1, arguments.length)
                : List.of("threads", "database", "tails", "async");
        System.out.println("| JDK | Faults | Found | Right | Median unobserved |\n|---|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            for (String group : groups) {
                try (Scratch folder = new Scratch()) {
                    switch (group) {
                        case "threads" -> runThreads(jdk, seed, folder.resolve("out"));
                        case "database", "tails" -> runService(jdk, group, seed, folder.resolve("out"));
                        case "async" -> runAsync(jdk, seed, folder);
                        default -> throw new IllegalArgumentException("there are no faults called " + group);
                    }
                }
            }
        }
    }

    private static void runThreads(Jdk jdk, long seed, Path out) {
        jvm(jdk, out).run(PlantedFaults.class, seed).orFail();
        report(
                jdk,
                "threads",
                PlantedFaults.COUNT,
                listed(out, request -> request.path("labels").has("cause")),
                request -> request.at("/labels/cause").equals(request.path("cause"))
                        && request.at("/labels/culprit").equals(request.path("culprit")));
    }

    private static void runService(Jdk jdk, String group, long seed, Path out) throws IOException {
        try (Postgres database = new Postgres();
                Service service = new Service(jvm(jdk, out).start(FaultyService.class, database.jdbcUrl()))) {
            database.run(DatabaseFaults.SCHEMA);
            Answers answers = new Answers();
            PlantedOverHttp planted = new PlantedOverHttp(service, database, answers, seed);
            if (group.equals("tails")) {
                planted.plantTails();
            } else {
                planted.plantDatabaseFaults();
            }
            service.process().finish().orFail();
            report(jdk, group, answers.count(), listed(out, answers::isPlanted), answers::isRight);
        }
    }

    private static void runAsync(Jdk jdk, long seed, Scratch folder) throws IOException {
        Answers answers = new Answers();
        List<JsonNode> found = new ArrayList<>();
        for (AsyncStack stack : List.of(AsyncStack.WEBFLUX, AsyncStack.VERTX, AsyncStack.KTOR, AsyncStack.PEKKO)) {
            Path out = folder.resolve(stack.name());
            try (Service service = stack.start(Jvm.on(jdk).agent("file=" + out).options("-Xmx1g"))) {
                new PlantedAsync(service, answers, seed).plant();
                service.process().finish().orFail();
            }
            found.addAll(listed(out, answers::isPlanted));
        }
        report(jdk, "async", answers.count(), found, answers::isRight);
    }

    private static Jvm jvm(Jdk jdk, Path out) {
        Jvm jvm = Jvm.on(jdk)
                .agent("file=" + out, "app.packages=" + Faults.class.getName() + "," + DatabaseFaults.class.getName())
                .options("-Xmx1g");
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .forEach(jvm::classPath);
        return jvm;
    }

    /** The list also has the servers that faults call, the holders of locks, and tail samples of healthy requests. */
    private static List<JsonNode> listed(Path out, Predicate<JsonNode> isPlanted) {
        return new Recording(out)
                .slow()
                .path("requests")
                .valueStream()
                .filter(isPlanted)
                .toList();
    }

    private static void report(Jdk jdk, String group, int planted, List<JsonNode> found, Predicate<JsonNode> isRight) {
        int right = 0;
        List<Double> unobserved = new ArrayList<>();
        for (JsonNode request : found) {
            unobserved.add(request.at("/breakdown/unobserved").asDouble()
                    / request.path("durationMs").asDouble());
            if (isRight.test(request)) {
                right++;
            } else {
                System.err.println("missed " + request.path("name").asText() + ": "
                        + request.path("culprit").asText() + " " + request.path("breakdown") + " "
                        + request.at("/calls/0") + " " + request.at("/queues/0"));
            }
        }
        Figures.row(
                "%d | %s | %d of %d | %.1f%% | %.1f%%",
                jdk.feature(),
                group,
                found.size(),
                planted,
                100.0 * right / planted,
                found.isEmpty() ? Double.NaN : 100 * Figures.median(unobserved));
    }
}
