package dev.dwell.bench.gate;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.Units;
import dev.dwell.core.compare.Gate;
import dev.dwell.core.compare.Judgement;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.report.Share;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** {@code bench/run gate}: records 48 JVM runs, once, and judges 300 random draws of five runs a side from them. */
public final class GateBench {
    private static final int DRAWS = 300;

    private GateBench() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createDirectories(Product.root().resolve("testing/bench/target/gate"));
        Map<String, List<Recording>> runs = new TreeMap<>();
        // The builds take turns, so that a change in the machine's speed falls on all of them.
        for (int run = 0; run < 48; run++) {
            String build = List.of("base", "alloc", "base", "cpu").get(run % 4);
            Path file = folder.resolve(build + "-" + run + ".dwell");
            if (!Files.exists(file)) {
                List<Object> command = new ArrayList<>(List.of("run", "-o", file, "--"));
                command.addAll(Jvm.on(Jdk.current())
                        .options("-Xmx512m", "-Dplanted=" + build)
                        .command(Orders.class));
                Cli.run(command.toArray()).orFail();
            }
            runs.computeIfAbsent(build, name -> new ArrayList<>())
                    .add(Recordings.read(Files.readAllBytes(file), ReadOptions.SUMS));
        }
        for (String type : List.of("alloc", "cpu")) {
            List<Profile> base = profiles(requireNonNull(runs.get("base")), type);
            List<Profile> planted = profiles(requireNonNull(runs.get(type)), type);
            Judgement.Comparison all =
                    requireNonNull(Gate.judge(base, planted, null, Gate.DEFAULT_TOLERANCE, AppFrames.DEFAULT)
                            .comparison());
            System.out.println(type + ": runs of one build spread by " + Units.percent(all.spread())
                    + "; the planted change is " + Units.change(all.change()) + "; the hot spot's share is "
                    + Units.percent(Share.of(Profile.merge(base), new NamePattern("checksum"), Query.ALL)
                            .share()));
            for (int side : List.of(5, 2, 1)) {
                System.out.println("  " + side + " a side: identical " + verdicts(base, base, side) + ", planted "
                        + verdicts(base, planted, side));
            }
        }
    }

    private static List<Profile> profiles(List<Recording> runs, String type) {
        return runs.stream().map(run -> run.select(Query.ALL.withType(type))).toList();
    }

    /** No run is on both sides of one comparison, but the comparisons share runs with each other. */
    private static Map<Judgement.Verdict, Integer> verdicts(List<Profile> base, List<Profile> other, int side) {
        Random random = new Random(1);
        Map<Judgement.Verdict, Integer> counts = new EnumMap<>(Judgement.Verdict.class);
        for (int draw = 0; draw < DRAWS; draw++) {
            List<Profile> before = draw(base, List.of(), side, random);
            counts.merge(
                    Gate.judge(
                                    before,
                                    draw(other, before, side, random),
                                    null,
                                    Gate.DEFAULT_TOLERANCE,
                                    AppFrames.DEFAULT)
                            .verdict(),
                    1,
                    Integer::sum);
        }
        return counts;
    }

    private static List<Profile> draw(List<Profile> runs, List<Profile> taken, int count, Random random) {
        List<Profile> left = new ArrayList<>(runs);
        left.removeAll(taken);
        Collections.shuffle(left, random);
        return left.subList(0, count);
    }
}
