package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.PrivateFiles;
import dev.dwell.agent.jvm.Proc;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The folder that JFR writes to. JFR ends the JVM if a write fails, so it must stop well before the disk or the descriptors run out. */
final class JfrRepository {
    private static final String DANGER = "JFR ends the JVM if it cannot write, and ";
    private static final long ROOM_BYTES = 256 << 20;
    private static final int SPARE_DESCRIPTORS = 100;

    /** JFR ends a chunk at 12 MB, but looks only once a second. */
    private static final long CHUNK_BYTES = 64 << 20;

    private static final Pattern OPTION = Pattern.compile("-XX:FlightRecorderOptions.*\\brepository=([^,]+)");

    private JfrRepository() {}

    /** Why JFR must not run now; null if it may. */
    static @Nullable String shortage() {
        File folder = folder();
        return folder.getUsableSpace() >= ROOM_BYTES
                ? null
                : DANGER + folder + " has less than " + (ROOM_BYTES >> 20) + " MB free";
    }

    /** Why JFR must not begin a chunk now, as each start and each snapshot does; null if it may. Too dear for every tick. */
    static @Nullable String fileShortage() {
        if (Proc.openFileLimit() - Proc.openFiles() < SPARE_DESCRIPTORS) {
            return DANGER + "this JVM has fewer than " + SPARE_DESCRIPTORS + " file descriptors left";
        }
        if (Proc.fileSizeLimit() < CHUNK_BYTES) {
            return DANGER + "this JVM's files are limited to less than " + (CHUNK_BYTES >> 20) + " MB";
        }
        try {
            Files.deleteIfExists(PrivateFiles.createTemporary(folder().toPath(), "dwell-", ".tmp"));
            return null;
        } catch (IOException e) {
            return DANGER + "no file can be created: " + e;
        }
    }

    /** Its nearest parent, as long as JFR has not made it. */
    private static File folder() {
        String chosen = System.getProperty("java.io.tmpdir");
        for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            Matcher option = OPTION.matcher(argument);
            chosen = option.lookingAt() ? option.group(1) : chosen;
        }
        File folder = new File(System.getProperty("jdk.jfr.repository", chosen)).getAbsoluteFile();
        while (!folder.exists() && folder.getParentFile() != null) {
            folder = Objects.requireNonNull(folder.getParentFile());
        }
        return folder;
    }
}
