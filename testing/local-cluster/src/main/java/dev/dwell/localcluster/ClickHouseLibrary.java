package dev.dwell.localcluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.commons.io.FileUtils;

/** The ClickHouse engine as its makers publish it on npm: a shared library that can serve the real protocols. */
public final class ClickHouseLibrary {
    private static final String VERSION = "26.7.3-stable.1";

    private ClickHouseLibrary() {}

    /** The library's path, after downloading it on first use. */
    public static synchronized Path fetch() throws IOException, InterruptedException {
        Path cache = Path.of(System.getProperty("user.home"), ".cache", "dwell");
        Path library = cache.resolve("libchdb-" + VERSION + ".so");
        if (!Files.exists(library)) {
            String name = "lib-" + platform();
            Path download = Files.createTempDirectory(Files.createDirectories(cache), "download");
            try {
                System.err.println("Downloading ClickHouse " + VERSION + " to " + cache);
                run(download, "npm", "pack", "--silent", "@chdb/" + name + "@" + VERSION);
                run(download, "tar", "-xzf", "chdb-" + name + "-" + VERSION + ".tgz", "package/libchdb.so");
                Files.move(download.resolve("package/libchdb.so"), library, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                FileUtils.deleteQuietly(download.toFile());
            }
        }
        return library;
    }

    private static String platform() throws IOException {
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
        return switch (system) {
            case "Linux" -> "linux-" + processor + "-gnu";
            case "Mac OS X" -> "darwin-" + processor;
            default -> throw new IOException("there is no ClickHouse library for " + system);
        };
    }

    private static void run(Path folder, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(String.join(" ", command) + " failed: " + output);
        }
    }
}
