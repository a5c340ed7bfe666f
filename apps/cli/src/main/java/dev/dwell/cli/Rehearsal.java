package dev.dwell.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Runs the file commands on a tiny recording, so that the launcher can archive the classes that they load. It is the JDK's
 * recording of a loop, with collections and with samples of CPU, allocation and old objects.
 */
public final class Rehearsal {
    /** Enough copies that they are read in parallel. */
    private static final int CHUNKS = 10;

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("dwell");
        Path sample = folder.resolve("sample.jfr.gz");
        Path stacks = folder.resolve("sample.collapsed");
        Path pprof = folder.resolve("sample.pb.gz");
        try (InputStream in = requireNonNull(Rehearsal.class.getResourceAsStream("rehearsal.jfr.gz"))) {
            byte[] chunk = in.readAllBytes();
            for (int copy = 0; copy < CHUNKS; copy++) {
                Files.write(sample, chunk, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            }
            Main.run("top", sample.toString());
            Main.run("top", sample.toString(), "--json");
            Main.run("convert", sample.toString(), "-o", stacks.toString());
            Main.run("convert", sample.toString(), "-o", pprof.toString());
            Main.run("top", sample.toString(), "--focus", "a");
            Main.run("summary", sample.toString());
            Main.run("diagnose", sample.toString());
            Main.run("share", "a", pprof.toString());
            Main.run("diff", stacks.toString(), stacks.toString());
        } finally {
            for (Path made : List.of(sample, stacks, pprof, folder)) {
                Files.deleteIfExists(made);
            }
        }
    }
}
