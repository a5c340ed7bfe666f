package dev.dwell.bench.slow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.bench.agent.Figures;
import dev.dwell.e2e.agent.ShortRequests;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.protocol.DwellFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Whether CPU samples of 200-microsecond requests land on the right request, and what that adds to a batch. */
public final class AttributionBench {
    private static final int REQUESTS = 100_000;

    private AttributionBench() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println("| JDK | Threads | Requests a second | Right | Wrong | Largest error of an endpoint's share"
                + " | Largest batch |\n|---|---|---|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            measure(jdk, "pool");
            if (jdk.feature() >= 21) {
                measure(jdk, "virtual");
            }
        }
    }

    private static void measure(Jdk jdk, String threads) throws IOException {
        try (Scratch folder = new Scratch()) {
            Recording recording = new Recording(folder.resolve("out"));
            String out = Jvm.on(jdk)
                    .agent("file=" + folder.resolve("out"), "start.wait=true")
                    .run(ShortRequests.class, REQUESTS, threads)
                    .orFail()
                    .out();
            double all = ownWeight(recording.top(), ShortRequests.ENDPOINTS);
            double right = 0;
            double tied = 0;
            Map<String, Double> totals = new HashMap<>();
            for (String endpoint : ShortRequests.ENDPOINTS) {
                JsonNode top = recording.top("--request", endpoint);
                right += ownWeight(top, List.of(endpoint));
                tied += ownWeight(top, ShortRequests.ENDPOINTS);
                totals.put(endpoint, top.path("total").asDouble());
            }
            double sum =
                    totals.values().stream().mapToDouble(Double::doubleValue).sum();
            double worst = totals.entrySet().stream()
                    .mapToDouble(total -> Math.abs(total.getValue() / sum - Figures.after(total.getKey(), out)))
                    .max()
                    .orElseThrow();
            Figures.row(
                    "%d | %s | %.0f | %.1f%% | %.2f%% | %s | %d KB",
                    jdk.feature(),
                    threads,
                    Figures.after("rate", out),
                    100 * right / all,
                    100 * (tied - right) / all,
                    sum == 0 ? "none tied" : String.format(Locale.ROOT, "%.1f points", 100 * worst),
                    largestBatch(recording) / 1000);
        }
    }

    private static double ownWeight(JsonNode top, List<String> endpoints) {
        double weight = 0;
        for (JsonNode frame : top.path("frames")) {
            String method = frame.path("name").asText().replace(ShortRequests.class.getName() + ".", "");
            weight += endpoints.contains(method) ? frame.path("total").asDouble() : 0;
        }
        return weight;
    }

    private static int largestBatch(Recording recording) throws IOException {
        int largest = 0;
        for (Path file : recording.files()) {
            ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
            for (int at = DwellFile.HEADER_BYTES;
                    at < bytes.limit();
                    at += DwellFile.RECORD_HEADER_BYTES + bytes.getInt(at)) {
                largest = Math.max(largest, bytes.getInt(at));
            }
        }
        return largest;
    }
}
