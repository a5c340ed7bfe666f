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

    public static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    /** The command as the user {@code nobody}, if this is root, as which some servers refuse to run. */
    public static List<String> asOrdinaryUser(List<String> command) {
        List<String> wrapped = new ArrayList<>(
                isRoot() ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups") : List.of());
        wrapped.addAll(command);
        return wrapped;
    }

    /** Gives a folder and all in it to the user of {@link #asOrdinaryUser}. */
    public static void giveToOrdinaryUser(Path folder) {
        if (isRoot()) {
            try (Child chown = Child.start(List.of("chown", "-R", "nobody", folder.toString()))) {
                chown.finish().orFail();
            }
        }
    }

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
