package dev.dwell.agent.sample;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The folder that JFR writes to. JFR ends the JVM if a write fails, so it must stop well before the disk fills. */
final class JfrRepository {
    private static final long ROOM_BYTES = 256 << 20;
    private static final Pattern OPTION = Pattern.compile("-XX:FlightRecorderOptions.*\\brepository=([^,]+)");

    private JfrRepository() {}

    /** Why JFR must not run now; null if it may. */
    static @Nullable String shortage() {
        File folder = folder();
        return folder.getUsableSpace() >= ROOM_BYTES
                ? null
                : "JFR ends the JVM if it cannot write, and " + folder + " has less than " + (ROOM_BYTES >> 20)
                        + " MB free";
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
