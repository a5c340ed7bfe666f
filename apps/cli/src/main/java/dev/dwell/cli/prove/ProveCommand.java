package dev.dwell.cli.prove;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.compare.GateText;
import dev.dwell.cli.output.FlameFile;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.record.Interruption;
import dev.dwell.cli.report.FlameCommand;
import dev.dwell.core.Units;
import dev.dwell.core.compare.Diff;
import dev.dwell.core.compare.Judgement;
import dev.dwell.core.compare.JudgementMarkdown;
import dev.dwell.core.compare.Proof;
import dev.dwell.core.compare.Trial;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.FlameView;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Run two commands in turns until it is known whether the new one costs less.",
        footer = {
            "",
            "A command is a shell line that starts JVMs and does a fixed amount of work.",
            "Exit status: 0 pass, 1 fail, 3 inconclusive, 2 error.",
            "",
            "Examples:",
            "  dwell prove --base 'java -jar old.jar' --new 'java -jar new.jar'",
            "  dwell prove --type alloc --base 'mvn -o -f ../main test' --new 'mvn -o test' --markdown",
            "  dwell prove --base 'java -jar old.jar' --new 'java -jar new.jar' \\",
            "    --ready http://127.0.0.1:8080/health --load ./load.sh -o diff.html"
        })
public final class ProveCommand implements Callable<Integer> {
    @Option(names = "--base", paramLabel = "CMD", required = true, description = "The program before the change.")
    private String base;

    @Option(names = "--new", paramLabel = "CMD", required = true, description = "The program after it.")
    private String fresh;

    @Option(names = "--tolerance", paramLabel = "SHARE", description = "The change that matters. Default: 5%%.")
    private String tolerance = "5%";

    @Option(names = "--markdown", description = "Print Markdown, for a pull request.")
    private boolean markdown;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Also draw a differential flame graph, as .html or .svg.")
    private @Nullable String output;

    @Option(
            names = "--keep",
            paramLabel = "FOLDER",
            description = "Keep the recordings, in FOLDER/base and FOLDER/new.")
    private @Nullable Path keep;

    @Mixin
    private TrialOptions options;

    private final Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (output != null) {
            FlameFile.check(output, List.of());
        }
        Proof.Rules rules = options.rules(Units.parseShare(tolerance));
        Path here = Path.of("").toAbsolutePath();
        return Interruption.guard(interrupted -> {
            PairedRuns runs = new PairedRuns(
                    options.runner(interrupted),
                    new Program("base", base, here, List.of()),
                    new Program("new", fresh, here, List.of()),
                    options.maxNanos(),
                    keep);
            try {
                return show(runs, runs.until(rules, proof -> {
                    terminal.status("Pair " + runs.base.size() + ": " + rules.type() + " "
                            + proof.change().inWords());
                    return proof.outcome() != Proof.Outcome.UNSETTLED;
                }));
            } catch (CommandFailed e) {
                return e.print(terminal);
            } catch (InterruptedException e) {
                terminal.error("stopped after " + Units.count(runs.base.size(), "pair"));
                return Interruption.STATUS;
            }
        });
    }

    private int show(PairedRuns runs, Proof proof) throws IOException {
        Judgement judgement = proof.judgement();
        if (output != null) {
            Query query = Query.ALL.withApp(runs.fresh.get(0).recording().app()).withLimit(FlameCommand.FILE_NODES);
            Flame flame = Diff.flame(
                    mean(runs.base, judgement.type()),
                    mean(runs.fresh, judgement.type()),
                    requireNonNull(judgement.comparison()).per(),
                    query,
                    FlameView.PLAIN);
            FlameFile.write(flame, "base to new", output);
            terminal.wrote(output);
        }
        terminal.show(proof, options.json(), markdown ? List.of() : judgement.notes(), () -> {
            if (markdown) {
                terminal.lines(JudgementMarkdown.of(proof));
            } else {
                GateText.print(judgement, proof.measures(), terminal);
            }
        });
        return GateText.exitStatus(judgement);
    }

    private static Profile mean(List<Trial> trials, String type) {
        Profile sum = Profile.merge(
                trials.stream().map(trial -> trial.profile(type).withoutLines()).toList());
        return sum.times(1.0 / trials.size())
                .with(sum.provenance().withOperations(sum.provenance().operations() / trials.size()));
    }
}
