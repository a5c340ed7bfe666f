package dev.dwell.cli.record;

import dev.dwell.core.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that ship beside the command. */
public final class Distribution {
    private Distribution() {}

    public static Path agentJar() throws IOException {
        return file("dwell-agent.jar");
    }

    public static Path file(String name) throws IOException {
        Path file = Path.of(System.getProperty("dwell.home", "."), name);
        if (!Files.isRegularFile(file)) {
            throw new BadInputException(file + " is missing; start Dwell with bin/dwell from a whole distribution");
        }
        return file.toRealPath();
    }
}
