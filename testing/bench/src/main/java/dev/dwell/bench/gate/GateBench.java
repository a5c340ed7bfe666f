package dev.dwell.bench.gate;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.Units;
import dev.dwell.core.compare.Basis;
import dev.dwell.core.compare.Gate;
import dev.dwell.core.compare.Judgement;
import dev.dwell.core.compare.RunProfile;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.report.FrameWeights;
import dev.dwell.e2e.kit.Product;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * {@code bench/run gate [FOLDER...]}: judges random draws from identical JVMs of javac and of a Spring Boot service, and from
 * each further folder of recordings. The first half of a program's runs is for choosing the assumed spreads, and the second for
 * checking them. A regression is planted by doubling the samples of a subtree with a tenth of the total.
 */
public final class GateBench {
    private static final int DRAWS = 200;

    private GateBench() {}

    public static void main(String[] args) throws IOException {
        Path own = Product.root().resolve("testing/bench/target/gate");
        List<Path> folders = new ArrayList<>(
                List.of(RealPrograms.javac(own.resolve("javac")), RealPrograms.clinic(own.resolve("spring-boot"))));
        Arrays.stream(args).map(Path::of).forEach(folders::add);
        System.out.println(
                "| Program | Type | Half | Spread | Runs a side | Unchanged: pass, inconclusive, fail | Doubled: caught |\n|---|---|---|---|---|---|---|");
        for (Path folder : folders) {
            List<Recording> runs = new ArrayList<>();
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.sorted(
                                Comparator.comparingLong(each -> each.toFile().lastModified()))
                        .toList()) {
                    runs.add(Recordings.read(
                            Files.readAllBytes(file), ReadOptions.SUMS.withDetail(false, ReadOptions.Lines.NONE)));
                }
            }
            for (String type : List.of("cpu", "alloc")) {
                List<Profile> all = runs.stream()
                        .map(run -> RunProfile.of(run, Query.ALL.withType(type)))
                        .toList();
                report(folder.getFileName() + " | " + type + " | first", all.subList(0, all.size() / 2));
                report(folder.getFileName() + " | " + type + " | second", all.subList(all.size() / 2, all.size()));
            }
        }
    }

    private static void report(String title, List<Profile> runs) {
        Profile all = Profile.merge(runs);
        List<String> hotSpots = FrameWeights.of(all).stream()
                .filter(entry -> entry.frame().kind() == Frame.Kind.JAVA && !AppFrames.isGenerated(entry.name()))
                .sorted(Comparator.comparingDouble(entry -> Math.abs(all.share(entry.total()) - 0.1)))
                .limit(5)
                .map(FrameWeights.Entry::name)
                .toList();
        double spread = requireNonNull(
                        judge(runs.subList(0, runs.size() / 2), runs.subList(runs.size() / 2, runs.size()))
                                .comparison())
                .spread();
        for (int side = 1; side <= 5; side++) {
            Random random = new Random(1);
            int[] verdicts = new int[Judgement.Verdict.values().length];
            int caught = 0;
            for (int draw = 0; draw < DRAWS; draw++) {
                List<Profile> drawn = new ArrayList<>(runs);
                Collections.shuffle(drawn, random);
                List<Profile> base = drawn.subList(0, side);
                List<Profile> fresh = drawn.subList(side, 2 * side);
                verdicts[judge(base, fresh).verdict().ordinal()]++;
                String hotSpot = hotSpots.get(draw % hotSpots.size());
                if (side == 5
                        && judge(
                                                base,
                                                fresh.stream()
                                                        .map(run -> doubled(run, hotSpot))
                                                        .toList())
                                        .verdict()
                                == Judgement.Verdict.FAIL) {
                    caught++;
                }
            }
            System.out.println("| " + title + " | " + Units.percent(spread) + " | " + side + " | " + verdicts[0] + ", "
                    + verdicts[1] + ", " + verdicts[2] + " | " + (side == 5 ? caught : "") + " |");
        }
    }

    private static Profile doubled(Profile run, String name) {
        return Profile.merge(List.of(run, run.holding(frame -> frame.name().equals(name))))
                .with(run.provenance());
    }

    private static Judgement judge(List<Profile> base, List<Profile> fresh) {
        return Gate.judge(base, fresh, Basis.RUN, Gate.DEFAULT_TOLERANCE, AppFrames.DEFAULT);
    }
}
