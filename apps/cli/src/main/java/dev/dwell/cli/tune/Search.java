package dev.dwell.cli.tune;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.prove.CommandFailed;
import dev.dwell.cli.prove.PairedRuns;
import dev.dwell.cli.prove.Program;
import dev.dwell.cli.prove.TrialRunner;
import dev.dwell.cli.record.TemporaryFolder;
import dev.dwell.core.BadInputException;
import dev.dwell.core.compare.Proof;
import dev.dwell.core.compare.Trial;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The evolutionary search. A variant joins the population only when it is proved cheaper than its parent, so a change that
 * does nothing cannot ride along with a good one. Screening, proof and the last proof each have runs of their own.
 */
final class Search {
    private static final int POPULATION = 3;
    private static final double BEST_PARENT_CHANCE = 0.75;
    private static final int SCREENING_PAIRS = 3;

    /** @param proof of the best variant against the original; null if no variant got that far */
    record Result(
            List<Attempt> attempts,
            @Nullable Attempt best,
            @Nullable Proof proof,
            List<Trial> before,
            List<Trial> after) {
        boolean improved() {
            return proof != null && proof.outcome() == Proof.Outcome.CHEAPER;
        }
    }

    private final Variants variants;
    private final TrialRunner runner;
    private final Proof.Rules rules;
    private final long proofNanos;
    private final Journal journal;
    private final Terminal terminal = new Terminal();
    private final Map<String, Program> programs = new HashMap<>();
    private final Map<String, Trial> profiles = new HashMap<>();

    Search(Variants variants, TrialRunner runner, Proof.Rules rules, long proofNanos, Journal journal) {
        this.variants = variants;
        this.runner = runner;
        this.rules = rules;
        this.proofNanos = proofNanos;
        this.journal = journal;
    }

    Result run(int rounds) throws IOException, InterruptedException, CommandFailed {
        terminal.status(
                journal.attempts().isEmpty()
                        ? "Checking the original..."
                        : "Resuming after round " + journal.attempts().size() + "...");
        profile(variants.original());
        while (journal.attempts().size() < rounds) {
            Attempt attempt = nextAttempt();
            if (attempt == null) {
                break;
            }
            journal.add(attempt);
            terminal.status("Round " + attempt.round() + " of " + rounds + ": " + attempt.summary() + ": "
                    + attempt.inWords() + (attempt.change() == null ? "" : ", " + attempt.changeInWords()));
            Set<String> alive =
                    population().stream().map(this::variantOf).collect(Collectors.toCollection(HashSet::new));
            alive.add(variants.original());
            programs.keySet().retainAll(alive);
            profiles.keySet().retainAll(alive);
            variants.keepOnly(alive);
        }
        int best = population().get(0);
        if (best == 0) {
            return new Result(journal.attempts(), null, null, List.of(), List.of());
        }
        terminal.status("Proving round " + best + " against the original, on fresh runs...");
        PairedRuns runs = pair(variants.original(), variantOf(best));
        // It goes on past the first proof, so that the gain is not reported at its luckiest.
        Proof proof = runs.until(
                rules,
                sofar -> sofar.outcome() == Proof.Outcome.CHEAPER
                        && 2 * runs.base.size() >= rules.pairs().most());
        return new Result(journal.attempts(), journal.attempts().get(best - 1), proof, runs.base, runs.fresh);
    }

    private @Nullable Attempt nextAttempt() throws IOException, InterruptedException, CommandFailed {
        List<Integer> parents = new ArrayList<>(population());
        if (ThreadLocalRandom.current().nextDouble() > BEST_PARENT_CHANCE) {
            Collections.shuffle(parents);
        }
        int round = journal.attempts().size() + 1;
        for (int parent : parents) {
            Variants.Proposal proposal =
                    variants.propose(variantOf(parent), profile(variantOf(parent)), journal.attempts());
            if (proposal != null) {
                return judge(round, parent, proposal);
            }
        }
        return null;
    }

    private Attempt judge(int round, int parent, Variants.Proposal proposal) throws IOException, InterruptedException {
        String refusal = proposal.refusal();
        if (refusal == null) {
            try {
                PairedRuns screening = pair(variantOf(parent), proposal.variant());
                Proof proof = screening.until(rules, sofar -> screening.base.size() == SCREENING_PAIRS);
                boolean promising = proof.change().estimate() < -rules.tolerance() / 2;
                if (promising) {
                    proof = pair(variantOf(parent), proposal.variant()).until(rules, this::isSettled);
                }
                Attempt.Result result = promising && proof.outcome() == Proof.Outcome.CHEAPER
                        ? Attempt.Result.BETTER
                        : Attempt.Result.NO_GAIN;
                return new Attempt(round, parent, proposal.variant(), proposal.summary(), result, "", proof.change());
            } catch (CommandFailed e) {
                refusal = e.getMessage() + "\n" + e.output();
            } catch (BadInputException e) {
                refusal = String.valueOf(e.getMessage());
            }
        }
        return new Attempt(
                round, parent, proposal.variant(), proposal.summary(), Attempt.Result.DROPPED, refusal, null);
    }

    /** Giving up on a variant that no longer looks cheaper can only lower the chance of a false winner. */
    private boolean isSettled(Proof proof) {
        int pairs = requireNonNull(proof.judgement().comparison()).baseRuns();
        return proof.outcome() == Proof.Outcome.CHEAPER
                || (pairs > SCREENING_PAIRS && proof.change().estimate() > -rules.tolerance() / 2);
    }

    /** The rounds of the cheapest variants, the best first. */
    private List<Integer> population() {
        return Stream.concat(
                        Stream.of(0),
                        journal.attempts().stream()
                                .filter(attempt -> attempt.result() == Attempt.Result.BETTER)
                                .map(Attempt::round))
                .sorted(Comparator.comparingDouble(this::cost))
                .limit(POPULATION)
                .toList();
    }

    /** As a multiple of the original's. */
    private double cost(int round) {
        if (round == 0) {
            return 1;
        }
        Attempt attempt = journal.attempts().get(round - 1);
        return cost(attempt.parent()) * (1 + requireNonNull(attempt.change()).estimate());
    }

    private String variantOf(int round) {
        return round == 0
                ? variants.original()
                : journal.attempts().get(round - 1).variant();
    }

    private PairedRuns pair(String before, String after) throws IOException, InterruptedException, CommandFailed {
        return new PairedRuns(runner, program(before), program(after), proofNanos, null);
    }

    private Program program(String variant) throws IOException, InterruptedException, CommandFailed {
        if (!programs.containsKey(variant)) {
            programs.put(variant, variants.prepare(variant));
        }
        return requireNonNull(programs.get(variant));
    }

    private Trial profile(String variant) throws IOException, InterruptedException, CommandFailed {
        if (!profiles.containsKey(variant)) {
            try (TemporaryFolder folder = TemporaryFolder.create()) {
                profiles.put(variant, runner.run(program(variant), folder.path(), System.nanoTime() + proofNanos));
            }
        }
        return requireNonNull(profiles.get(variant));
    }
}
