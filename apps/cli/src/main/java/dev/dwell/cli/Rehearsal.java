package dev.dwell.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the file commands on a tiny recording, so that the launcher can archive the classes that they load. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("dwell");
        Path sample = folder.resolve("sample.jfr.gz");
        Path stacks = folder.resolve("sample.collapsed");
        Path pprof = folder.resolve("sample.pb.gz");
        try (InputStream in = requireNonNull(Rehearsal.class.getResourceAsStream("rehearsal.jfr.gz"))) {
            Files.copy(in, sample);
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
