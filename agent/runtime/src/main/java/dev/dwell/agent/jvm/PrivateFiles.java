package dev.dwell.agent.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ThreadLocalRandom;

/** Creates files that only this user can read. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** As {@link Files#createTempFile}, but without SecureRandom, whose first use fixes the security providers. */
    public static Path createTemporary(Path folder, String prefix, String suffix) throws IOException {
        String unique = Long.toString(ThreadLocalRandom.current().nextLong() >>> 1, 36);
        Path file = folder.resolve(prefix + unique + suffix).toAbsolutePath();
        return folder.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
                : Files.createFile(file);
    }
}
