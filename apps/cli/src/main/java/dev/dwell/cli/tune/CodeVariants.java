package dev.dwell.cli.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.cli.prove.CommandFailed;
import dev.dwell.cli.prove.Program;
import dev.dwell.cli.prove.ShellProcess;
import dev.dwell.cli.prove.TrialRunner;
import dev.dwell.core.Units;
import dev.dwell.core.compare.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Variants of the files in a Git repository, which a user's command proposes. Each is known by the id of its tree. */
final class CodeVariants implements Variants {
    record Commands(String run, String test, @Nullable String build, String propose) {}

    private final Commands commands;
    private final AllowedFiles allowed;
    private final String type;
    private final TrialRunner runner;
    private final Path folder;
    private final ScratchRepository repository;
    private final String original;

    /** @param output is left out of the original, which an earlier patch would otherwise change */
    CodeVariants(Commands commands, AllowedFiles allowed, String type, TrialRunner runner, Path folder, Path output)
            throws IOException, InterruptedException {
        this.commands = commands;
        this.allowed = allowed;
        this.type = type;
        this.runner = runner;
        this.folder = folder;
        repository = new ScratchRepository(Path.of("").toAbsolutePath(), folder.resolve("store"));
        original = repository.addOriginal(folder.resolve("proposal"), output);
    }

    @Override
    public String original() {
        return original;
    }

    @Override
    public Proposal propose(String parent, Trial profiled, List<Attempt> tried)
            throws IOException, InterruptedException, CommandFailed {
        Path work = folder.resolve("proposal");
        repository.checkOut(parent, work);
        List<String> patches = new ArrayList<>();
        for (Attempt attempt : tried) {
            patches.add(new String(
                    repository.patch(
                            attempt.parent() == 0
                                    ? original
                                    : tried.get(attempt.parent() - 1).variant(),
                            attempt.variant()),
                    UTF_8));
        }
        Path brief = Files.writeString(
                folder.resolve("brief.md"),
                new Brief(commands, allowed, type, repository.files(parent)).text(profiled, tried, patches));
        ProcessBuilder builder =
                ScratchRepository.inFolder(work.resolve(repository.prefix)).redirectInput(brief.toFile());
        builder.environment().put("DWELL_ROUND", Integer.toString(tried.size() + 1));
        try {
            ShellProcess.run("propose", commands.propose, builder, runner.timeoutNanos(), runner.interrupted());
        } catch (CommandFailed e) {
            if (e.isNotFound()) {
                throw e;
            }
            return new Proposal(parent, "no change", e.getMessage() + "\n" + e.output());
        }
        String variant = repository.add(work, parent);
        List<String> changed = repository.changedFiles(parent, variant);
        List<String> forbidden =
                changed.stream().filter(file -> !allowed.allows(file)).toList();
        Optional<Attempt> same = tried.stream()
                .filter(attempt -> attempt.variant().equals(variant))
                .findFirst();
        String refusal = changed.isEmpty()
                ? "the proposer changed nothing"
                : !forbidden.isEmpty()
                        ? "it changes " + listed(forbidden) + ", which is off limits"
                        : same.map(attempt -> "it is the same as round " + attempt.round())
                                .orElse(null);
        return new Proposal(variant, changed.isEmpty() ? "no change" : listed(changed), refusal);
    }

    private static String listed(List<String> files) {
        return files.get(0) + (files.size() == 1 ? "" : " and " + Units.count(files.size() - 1, "more file"));
    }

    /** From a clean checkout, so that nothing counts which the patch would not hold. */
    @Override
    public Program prepare(String variant) throws IOException, InterruptedException, CommandFailed {
        Path copy = folder.resolve("variants").resolve(variant);
        repository.checkOut(variant, copy);
        Path work = copy.resolve(repository.prefix);
        if (commands.build != null) {
            run("build", commands.build, work);
        }
        run("test", commands.test, work);
        return new Program("run", commands.run, work, List.of());
    }

    private void run(String role, String line, Path work) throws IOException, InterruptedException, CommandFailed {
        ShellProcess.run(role, line, ScratchRepository.inFolder(work), runner.timeoutNanos(), runner.interrupted());
    }

    @Override
    public void keepOnly(Set<String> variants) {
        Stream.ofNullable(folder.resolve("variants").toFile().listFiles(copy -> !variants.contains(copy.getName())))
                .flatMap(Arrays::stream)
                .forEach(FileUtils::deleteQuietly);
    }

    @Override
    public byte[] export(String variant) throws IOException, InterruptedException {
        return repository.patch(original, variant);
    }
}
