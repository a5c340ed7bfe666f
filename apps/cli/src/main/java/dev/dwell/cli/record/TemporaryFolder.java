package dev.dwell.cli.record;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A folder of this process's own, deleted with all that is in it. */
public record TemporaryFolder(Path path) implements AutoCloseable {
    public static TemporaryFolder create() throws IOException {
        return new TemporaryFolder(Files.createTempDirectory("dwell-"));
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(path.toFile());
    }
}
