package dev.dwell.cli.tune;

import dev.dwell.core.Units;
import dev.dwell.core.answer.Report;
import dev.dwell.core.compare.Trial;
import dev.dwell.core.diagnose.Diagnosis;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.Question;
import dev.dwell.core.source.RecordingSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a proposer is told.
 *
 * @param files those of the repository
 */
record Brief(CodeVariants.Commands commands, AllowedFiles allowed, String type, List<String> files) {
    private static final int HOT_SPOTS = 15;
    private static final int DETAILED_ATTEMPTS = 8;
    private static final int PATCH_LINES = 40;
    private static final int OUTPUT_LINES = 12;

    /** @param patches of each attempt, against its parent */
    String text(Trial trial, List<Attempt> tried, List<String> patches) {
        StringBuilder text =
                new StringBuilder("# Task\n\nEdit the files in this folder so that `" + commands.run() + "` takes less "
                        + switch (type) {
                            case Signal.CPU -> "CPU time";
                            case Signal.ALLOC -> "allocation";
                            case Signal.LOCK -> "waiting for locks";
                            default -> "elapsed time";
                        }
                        + ", with the same results. Make one change, and do not commit it.\n`" + commands.test()
                        + "` must still pass. You may change "
                        + allowed.inWords()
                        + ".\n\n# Hot spots\n\nEach line is charged for the library code that it calls.\n\n");
        hotSpots(trial.profile(type)).forEach(line -> text.append(line).append('\n'));
        text.append("\n# Findings\n\n");
        Diagnosis diagnosis = Report.FINDINGS.of(new RecordingSource(trial.recording()), Question.ALL);
        text.append(diagnosis.findings().isEmpty() ? diagnosis.summary() + "\n" : "");
        diagnosis.findings().forEach(finding -> text.append("- " + finding.message() + " " + finding.advice() + "\n"));
        text.append("\n# Tried so far\n").append(tried.isEmpty() ? "\nNothing.\n" : "");
        for (Attempt attempt : tried) {
            text.append("\nRound " + attempt.round() + ", " + attempt.summary() + ": " + attempt.inWords()
                    + (attempt.change() == null ? "" : ", " + attempt.changeInWords()) + "\n");
            if (attempt.round() > tried.size() - DETAILED_ATTEMPTS) {
                Stream.concat(
                                patches.get(attempt.round() - 1).lines().skip(2).limit(PATCH_LINES),
                                attempt.detail().lines().skip(1).limit(OUTPUT_LINES))
                        .forEach(line -> text.append("    ").append(line).append('\n'));
            }
        }
        return text.toString();
    }

    private List<String> hotSpots(Profile profile) {
        Map<String, List<String>> byName =
                files.stream().collect(Collectors.groupingBy(file -> FilenameUtils.getBaseName(file)));
        Stacks stacks = profile.stacks();
        int[] owners = stacks.nearest(frame -> sourceOf(frame, byName) != null);
        Map<Frame, Long> weights = new HashMap<>();
        for (int row = 0; row < profile.size(); row++) {
            if (owners[profile.stack(row)] != Stacks.ROOT) {
                weights.merge(stacks.frame(owners[profile.stack(row)]), profile.weight(row), Long::sum);
            }
        }
        return weights.isEmpty()
                ? List.of("No sample is in this repository's code.")
                : weights.entrySet().stream()
                        .sorted(Map.Entry.<Frame, Long>comparingByValue().reversed())
                        .limit(HOT_SPOTS)
                        .map(spot -> "- " + Units.percent(profile.share(spot.getValue())) + " "
                                + sourceOf(spot.getKey(), byName)
                                + (spot.getKey().line() > 0
                                        ? ":" + spot.getKey().line()
                                        : "") + " " + spot.getKey().name())
                        .toList();
    }

    /** The file of the frame's outermost class. Kotlin adds "Kt" to the name of a file's own class. */
    private static @Nullable String sourceOf(Frame frame, Map<String, List<String>> byName) {
        if (frame.kind() != Frame.Kind.JAVA || AppFrames.isGenerated(frame.name())) {
            return null;
        }
        String path = frame.className().replaceAll("(Kt)?(\\$.*)?$", "").replace('.', '/');
        return byName.getOrDefault(FilenameUtils.getName(path), List.of()).stream()
                .filter(file -> file.matches(".*\\.(java|kt|scala|groovy)")
                        && ("/" + FilenameUtils.removeExtension(file)).endsWith("/" + path))
                .findFirst()
                .orElse(null);
    }
}
