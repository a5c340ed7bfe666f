package dev.dwell.localcluster;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server in a child JVM that keeps its folder and ports over restarts. It ends when the JVM that started it does. */
public abstract class Daemon implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    final Path folder;
    private volatile @Nullable Process process;

    Daemon(Path folder) {
        this.folder = folder;
    }

    /** Writes the configuration, and returns the main class and its arguments. */
    abstract List<String> prepare() throws IOException, InterruptedException;

    abstract boolean isReady();

    /** Starts the server, or starts it again, and returns once it answers. */
    public void start() throws IOException, InterruptedException {
        Files.createDirectories(folder);
        Process started = java(prepare());
        process = started;
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!isReady()) {
            if (!started.isAlive() || System.nanoTime() > deadline) {
                kill();
                throw failure("did not start");
            }
            Thread.sleep(100);
        }
    }

    /** Throws, with the server's log, if it has ended. */
    public void checkAlive() throws IOException {
        Process running = process;
        if (running != null && !running.isAlive()) {
            throw failure("ended with status " + running.exitValue());
        }
    }

    /** As {@code kill -9}; returns once the process is gone. */
    public void kill() {
        Process running = process;
        if (running != null) {
            running.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        kill();
    }

    Process java(List<String> program) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx768m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                classPath()));
        command.addAll(program);
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
                .start();
    }

    IOException failure(String what) throws IOException {
        return new IOException(
                getClass().getSimpleName() + " " + what + ":\n" + Files.readString(folder.resolve("log")));
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean isListening(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    private static String classPath() {
        try {
            Path own = Path.of(Daemon.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return own + File.pathSeparator + own.resolveSibling("lib") + File.separator + "*";
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
