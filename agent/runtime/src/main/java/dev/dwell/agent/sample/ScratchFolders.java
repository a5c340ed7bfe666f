package dev.dwell.agent.sample;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Where async-profiler's library and recordings may lie. Each file is unlinked as soon as it is open. */
final class ScratchFolders {
    private static final long ROOM_BYTES = 8 << 20;

    private final Set<String> folders = new LinkedHashSet<>();

    ScratchFolders(Settings settings) {
        if (settings.has(Setting.TMP_DIR)) {
            folders.add(settings.text(Setting.TMP_DIR));
        }
        folders.add(System.getProperty("java.io.tmpdir"));
        folders.addAll(List.of("/dev/shm", "/var/tmp"));
        if (settings.has(Setting.FILE)) {
            folders.add(settings.text(Setting.FILE));
        }
    }

    /** Those that can be written to now, the first choice first; at least one. */
    List<Path> withRoom() throws IOException {
        List<Path> usable = folders.stream()
                .map(File::new)
                // In async-profiler's command a comma ends the path, and a percent sign starts a pattern.
                .filter(folder -> !folder.getAbsolutePath().contains(",")
                        && !folder.getAbsolutePath().contains("%"))
                .filter(folder -> folder.isDirectory() && folder.canWrite() && folder.getUsableSpace() >= ROOM_BYTES)
                .map(File::toPath)
                .collect(Collectors.toList());
        if (usable.isEmpty()) {
            throw new IOException("no folder has room for its files (" + String.join(", ", folders)
                    + "); set dwell.tmp.dir to one with " + (ROOM_BYTES >> 20)
                    + " MB free, and no comma or percent sign in its path");
        }
        return usable;
    }
}
