package dev.dwell.cli.tune;

import dev.dwell.cli.prove.CommandFailed;
import dev.dwell.cli.prove.Program;
import dev.dwell.core.compare.Trial;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variants of a program that a search can try. Each is known by a text. */
interface Variants {
    /** @param refusal why it is not to be run; null if it may be */
    record Proposal(
            String variant, String summary, @Nullable String refusal) {}

    String original();

    /** A variation of the parent; null if there is none left to try. */
    @Nullable
    Proposal propose(String parent, Trial profiled, List<Attempt> tried)
            throws IOException, InterruptedException, CommandFailed;

    /** Builds and tests the variant. */
    Program prepare(String variant) throws IOException, InterruptedException, CommandFailed;

    /** Frees what {@link #prepare} made for all other variants. */
    default void keepOnly(Set<String> variants) {}

    /** What a user needs to get the variant. */
    byte[] export(String variant) throws IOException, InterruptedException;
}
