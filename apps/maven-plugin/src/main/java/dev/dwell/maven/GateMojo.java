package dev.dwell.maven;

import dev.dwell.core.Units;
import dev.dwell.core.compare.Baseline;
import dev.dwell.core.compare.Basis;
import dev.dwell.core.compare.Budgets;
import dev.dwell.core.compare.Gate;
import dev.dwell.core.compare.Judgement;
import dev.dwell.core.compare.JudgementMarkdown;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Holds the tests to the budgets and the baseline. Only a failure ends the build; an inconclusive result is a warning. */
@Mojo(name = "gate", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class GateMojo extends DwellMojo {
    /** The growth over the baseline that matters. */
    @Parameter(property = "dwell.tolerance", defaultValue = "5%")
    String tolerance;

    /** A budget for all tests together, such as 2GB. */
    @Parameter(property = "dwell.maxTotal")
    @Nullable
    String maxTotal;

    /** A budget for one request, such as 2MB. */
    @Parameter(property = "dwell.maxPerOp")
    @Nullable
    String maxPerOp;

    /** Budgets for the stacks with a matching frame, such as jackson=30%. */
    @Parameter(property = "dwell.maxShares")
    List<String> maxShares = List.of();

    /** Reports a failure without ending the build, as when the baseline is being written again. */
    @Parameter(property = "dwell.warnOnly", defaultValue = "false")
    boolean warnOnly;

    @Override
    void run() throws IOException, MojoFailureException {
        Recording recording = recorded();
        if (recording == null) {
            return;
        }
        Judgement judgement =
                judgements(recording).stream().reduce(Judgement::and).orElse(null);
        if (judgement == null) {
            getLog().warn("There is no budget and no " + baseline
                    + ", so nothing is judged. The goal 'baseline' writes one.");
            return;
        }
        Path report = Files.writeString(directory.toPath().resolve("report.md"), JudgementMarkdown.of(judgement));
        Files.write(directory.toPath().resolve("report.json"), Json.bytes(judgement));
        String reasons = String.join("\n", judgement.reasons()) + "\nThe report is " + report;
        if (judgement.verdict() == Judgement.Verdict.FAIL && !warnOnly) {
            throw new MojoFailureException(reasons);
        }
        reasons.lines().forEach(judgement.verdict() == Judgement.Verdict.PASS ? getLog()::info : getLog()::warn);
    }

    private List<Judgement> judgements(Recording recording) throws IOException {
        Profile run = profileOf(recording);
        List<Judgement> parts = new ArrayList<>();
        if (baseline.exists()) {
            parts.add(Gate.judge(
                    readBaseline().runs(),
                    Baseline.of(run, recording.app()).runs(),
                    Basis.RUN,
                    Units.parseShare(tolerance),
                    recording.app()));
        }
        if (maxTotal != null) {
            parts.add(Budgets.maxTotal(run, maxTotal));
        }
        if (maxPerOp != null) {
            parts.add(Budgets.maxPerOperation(List.of(run), maxPerOp));
        }
        maxShares.forEach(budget -> parts.add(Budgets.maxShare(List.of(run), budget)));
        return parts;
    }
}
