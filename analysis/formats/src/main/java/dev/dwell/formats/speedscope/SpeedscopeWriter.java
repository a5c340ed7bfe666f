package dev.dwell.formats.speedscope;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import dev.dwell.formats.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes a profile as one sampled speedscope profile. */
public final class SpeedscopeWriter {
    private record Sampled(
            String type,
            String name,
            String unit,
            int startValue,
            Number endValue,
            Iterable<int[]> samples,
            List<Number> weights) {}

    private SpeedscopeWriter() {}

    public static void write(Profile whole, OutputStream out) throws IOException {
        Profile profile = whole.mapFrames(Frame::withoutLine);
        Stacks stacks = profile.stacks();
        long[] self = profile.selfWeights();
        List<Integer> leaves = IntStream.range(1, self.length)
                .filter(node -> self[node] > 0)
                .boxed()
                .toList();
        String unit = profile.signal().unit();
        Sampled sampled = new Sampled(
                "sampled",
                profile.signal().type(),
                unit.equals(Units.NANOSECONDS) || unit.equals(Units.BYTES) ? unit : "none",
                0,
                profile.amount(profile.totalWeight()),
                () -> leaves.stream().map(leaf -> rootFirst(stacks, leaf)).iterator(),
                leaves.stream().map(leaf -> profile.amount(self[leaf])).toList());
        Map<String, Object> file = new LinkedHashMap<>();
        file.put("$schema", "https://www.speedscope.app/file-format-schema.json");
        file.put("exporter", "dwell");
        file.put(
                "shared",
                Map.of(
                        "frames",
                        stacks.frames().stream()
                                .map(frame -> Map.of("name", frame.name()))
                                .toList()));
        file.put("profiles", List.of(sampled));
        Json.write(file, out);
    }

    private static int[] rootFirst(Stacks stacks, int leaf) {
        int[] leafFirst = IntStream.iterate(leaf, node -> node != Stacks.ROOT, stacks::parent)
                .map(stacks::frameId)
                .toArray();
        return IntStream.range(0, leafFirst.length)
                .map(at -> leafFirst[leafFirst.length - 1 - at])
                .toArray();
    }
}
