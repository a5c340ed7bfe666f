package dev.dwell.e2e.kit;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Finds and starts servers that are installed on the machine. */
public final class Programs {
    private Programs() {}

    public static Optional<Path> onPath(String name) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** The command under a shell that signals it when standard input ends, so that it cannot outlive this JVM. */
    public static List<String> untilInputEnds(String signal, List<String> command) {
        String script =
                "exec 3<&0; \"$@\" & server=$!; (read -r line <&3; kill -s " + signal + " $server) & wait $server";
        List<String> wrapped = new ArrayList<>(List.of("sh", "-c", script, "sh"));
        wrapped.addAll(command);
        return wrapped;
    }
}
