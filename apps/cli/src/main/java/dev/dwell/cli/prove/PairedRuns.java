package dev.dwell.cli.prove;

import dev.dwell.cli.record.TemporaryFolder;
import dev.dwell.core.compare.Proof;
import dev.dwell.core.compare.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs two programs in turns, each pair in random order, so that a drift in the machine's speed falls on both. */
public final class PairedRuns {
    /** A run that the time limit cut off has hung if it took this many times as long as any before it. */
    private static final int HUNG = 3;

    public final List<Trial> base = new ArrayList<>();
    public final List<Trial> fresh = new ArrayList<>();

    private final TrialRunner runner;
    private final List<Program> programs;
    private final long deadline;
    private final @Nullable Path keep;
    private long longestNanos;

    /** @param keep gets the recordings; null to delete them */
    public PairedRuns(TrialRunner runner, Program before, Program after, long maxNanos, @Nullable Path keep) {
        this.runner = runner;
        this.programs = List.of(before, after);
        this.deadline = System.nanoTime() + maxNanos;
        this.keep = keep;
    }

    /** Stops when the test holds for the proof so far, or when the pairs or the time are used up. */
    public Proof until(Proof.Rules rules, Predicate<Proof> settled)
            throws IOException, InterruptedException, CommandFailed {
        runPair();
        while (true) {
            Proof proof = Proof.of(base, fresh, rules);
            if (settled.test(proof)
                    || base.size() >= rules.pairs().most()
                    || System.nanoTime() + longestNanos > deadline) {
                return proof;
            }
            try {
                runPair();
            } catch (CommandFailed e) {
                if (System.nanoTime() < deadline || e.overdueNanos == 0 || e.overdueNanos > HUNG * longestNanos) {
                    throw e;
                }
                return proof;
            }
        }
    }

    private void runPair() throws IOException, InterruptedException, CommandFailed {
        boolean baseFirst = ThreadLocalRandom.current().nextBoolean();
        Trial first = run(programs.get(baseFirst ? 0 : 1));
        Trial second = run(programs.get(baseFirst ? 1 : 0));
        base.add(baseFirst ? first : second);
        fresh.add(baseFirst ? second : first);
    }

    private Trial run(Program program) throws IOException, InterruptedException, CommandFailed {
        long start = System.nanoTime();
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Trial trial = runner.run(program, folder.path(), deadline);
            longestNanos = Math.max(longestNanos, System.nanoTime() - start);
            if (keep != null) {
                FileUtils.copyDirectory(
                        folder.path().toFile(), keep.resolve(program.role()).toFile());
            }
            return trial;
        }
    }
}
