package dev.dwell.bench.slow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.bench.agent.Figures;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Scratch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How often {@code dwell slow} names the planted cause and culprit. The argument is the seed. */
public final class PlantedFaultsBench {
    private PlantedFaultsBench() {}

    public static void main(String[] arguments) throws IOException {
        long seed = arguments.length > 0 ? Long.parseLong(arguments[0]) : 1;
        System.out.println("| JDK | Faults found | Right cause and culprit | Median unobserved |\n|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            try (Scratch folder = new Scratch()) {
                Jvm jvm = Jvm.on(jdk)
                        .agent("file=" + folder.resolve("out"), "app.packages=" + Faults.class.getName())
                        .options("-Xmx1g");
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(Path::of)
                        .forEach(jvm::classPath);
                jvm.run(PlantedFaults.class, seed).orFail();
                report(jdk, new Recording(folder.resolve("out")).slow().path("requests"));
            }
        }
    }

    private static void report(Jdk jdk, JsonNode requests) {
        int right = 0;
        List<Double> unobserved = new ArrayList<>();
        for (JsonNode request : requests) {
            JsonNode planted = request.path("labels");
            unobserved.add(request.at("/breakdown/unobserved").asDouble()
                    / request.path("durationMs").asDouble());
            if (planted.path("cause").equals(request.path("cause"))
                    && planted.path("culprit").equals(request.path("culprit"))) {
                right++;
            } else {
                System.err.println("missed " + request.path("name").asText() + ": "
                        + request.path("culprit").asText() + " " + request.path("breakdown"));
            }
        }
        Figures.row(
                "%d | %d of %d | %.1f%% | %.1f%%",
                jdk.feature(),
                requests.size(),
                PlantedFaults.COUNT,
                100.0 * right / PlantedFaults.COUNT,
                100 * Figures.median(unobserved));
    }
}
