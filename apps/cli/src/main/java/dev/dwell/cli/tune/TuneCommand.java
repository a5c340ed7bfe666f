package dev.dwell.cli.tune;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.output.OutputFile;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.prove.CommandFailed;
import dev.dwell.cli.prove.TrialOptions;
import dev.dwell.cli.prove.TrialRunner;
import dev.dwell.cli.record.Interruption;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.compare.Proof;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Search for a cheaper variant of a program's code or JVM options, and prove the best.",
        footer = {
            "",
            "The proposer gets a brief on stdin and edits the files in its working folder, a copy of the",
            "Git repository. Stop with Ctrl-C; the same command resumes.",
            "",
            "Examples:",
            "  dwell tune --build 'mvn -q -o package -DskipTests' --test 'mvn -q -o test' \\",
            "    --run 'java -jar target/app.jar' --propose ./assistant.sh -o best.patch",
            "  dwell tune --flags --run 'java -jar app.jar'"
        })
public final class TuneCommand implements Callable<Integer> {
    private static final int MAX_ROUNDS = 1000;

    @Option(names = "--run", paramLabel = "CMD", required = true, description = "The program to make cheaper.")
    private String run;

    @Option(names = "--test", paramLabel = "CMD", description = "Must pass for a variant to count.")
    private @Nullable String test;

    @Option(names = "--build", paramLabel = "CMD", description = "Builds a variant.")
    private @Nullable String build;

    @Option(names = "--propose", paramLabel = "CMD", description = "Makes a variant: a coding assistant, or a script.")
    private @Nullable String propose;

    @Option(
            names = "--allow",
            paramLabel = "GLOB",
            description = "Files that may change; may be repeated. Default: all but tests, build files and scripts.")
    private List<String> allow = List.of();

    @Option(names = "--flags", description = "Search JVM options instead of code.")
    private boolean flags;

    @Option(names = "--rounds", paramLabel = "N", description = "The variants to try. Default: 10.")
    private int rounds = 10;

    @Option(
            names = "--tolerance",
            paramLabel = "SHARE",
            description = "The smallest gain that is worth a proof. Default: 5%%.")
    private String tolerance = "5%";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Gets the patch, or with --flags the options.")
    private @Nullable String output;

    @Mixin
    private TrialOptions options;

    private final Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (flags && (propose != null || build != null || !allow.isEmpty())) {
            throw new BadInputException("--flags changes no file, so it takes no --propose, --build or --allow");
        }
        if (!flags && (test == null || propose == null || output == null)) {
            throw new BadInputException("give --test, --propose and -o, or --flags");
        }
        if (rounds < 1 || rounds > MAX_ROUNDS) {
            throw new BadInputException("--rounds is from 1 to " + MAX_ROUNDS);
        }
        if (output != null) {
            OutputFile.check(output, List.of());
        }
        Proof.Rules rules = options.rules(Units.parseShare(tolerance));
        String key = Arrays.asList(Path.of("").toAbsolutePath(), run, test, build, propose, allow, options.key())
                .toString();
        return Interruption.guard(interrupted -> {
            TrialRunner runner = options.runner(interrupted);
            try (Journal journal = new Journal(key)) {
                Variants variants = variants(rules.type(), runner, journal.folder);
                journal.begin(variants.original());
                show(new Search(variants, runner, rules, options.maxNanos(), journal).run(rounds), variants);
                journal.clear();
                return 0;
            } catch (CommandFailed e) {
                return e.print(terminal);
            } catch (InterruptedException e) {
                terminal.status("Stopped. The same command resumes the search.");
                return Interruption.STATUS;
            }
        });
    }

    private Variants variants(String type, TrialRunner runner, Path folder) throws IOException, InterruptedException {
        if (test == null || propose == null || output == null) {
            return new FlagVariants(run, test, runner);
        }
        return new CodeVariants(
                new CodeVariants.Commands(run, test, build, propose),
                new AllowedFiles(allow, test),
                type,
                runner,
                folder,
                Path.of(output).toAbsolutePath().normalize());
    }

    private void show(Search.Result result, Variants variants) throws IOException, InterruptedException {
        TuneReport report = TuneReport.of(result, flags);
        terminal.show(report, options.json(), List.of(), () -> report.print(terminal));
        if (output != null && result.improved()) {
            byte[] content = variants.export(requireNonNull(result.best()).variant());
            OutputFile.write(output, out -> out.write(content));
            terminal.wrote(output);
        }
    }
}
