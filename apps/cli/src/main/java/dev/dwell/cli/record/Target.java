package dev.dwell.cli.record;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.dwell.core.BadInputException;
import dev.dwell.host.ResourceReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A process that is known to be a HotSpot JVM. Attaching sends SIGQUIT, which kills most other programs, so nothing
 * may attach to a pid that has not been through {@link #of}.
 *
 * @param root the process's root folder as this process sees it
 * @param owner the user that the process creates files as; -1 if unknown
 * @param socket exists once the JVM has been attached to; null if unknown
 */
public record Target(
        long pid, Path root, int owner, @Nullable Path socket) {
    private static final long SIGQUIT_MASK = 1L << 2;
    private static final Pattern JVM_LIBRARY = Pattern.compile("/libjvm\\.so( \\(deleted\\))?$");

    /** One, and some for the threads that the JVM starts meanwhile. */
    private static final int LISTENER_THREADS = 4;

    static boolean hasProc() {
        return Files.isDirectory(Path.of("/proc/self/task"));
    }

    /** Refuses a pid that cannot be attached to safely. */
    public static Target of(long pid) throws IOException {
        if (pid <= 0 || ProcessHandle.of(pid).isEmpty()) {
            throw new BadInputException("there is no process " + pid + "; 'dwell ps' lists JVMs");
        }
        if (!hasProc()) {
            if (VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals(Long.toString(pid)))) {
                throw new BadInputException("process " + pid + " is not a JVM that this user can attach to");
            }
            return new Target(pid, Path.of("/"), -1, null);
        }
        try {
            return onLinux(pid);
        } catch (AccessDeniedException e) {
            throw new BadInputException(
                    "process " + pid + " belongs to another user; run this as that user or as root", e);
        }
    }

    /** The first attach makes HotSpot start a thread, and it exits if it cannot. */
    public VirtualMachine attach() throws AttachNotSupportedException, IOException {
        if (socket != null
                && !Files.exists(socket)
                && new ResourceReader(Path.of("/"), Long.toString(pid)).threadsLeft() < LISTENER_THREADS) {
            throw new BadInputException("the JVM " + pid + " is at its limit of threads, and would exit if attached to;"
                    + " 'kill -QUIT " + pid + "' makes it print a dump that 'dwell threads' reads");
        }
        return VirtualMachine.attach(Long.toString(pid));
    }

    public static boolean isJvm(long pid) throws IOException {
        try (Stream<String> maps = Files.lines(proc(pid, "maps"), StandardCharsets.ISO_8859_1)) {
            return maps.anyMatch(JVM_LIBRARY.asPredicate());
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
    }

    static Path proc(long pid, String file) {
        return Path.of("/proc", Long.toString(pid), file);
    }

    private static Target onLinux(long pid) throws IOException {
        if (!isJvm(pid)) {
            throw new BadInputException("process " + pid + " is not a JVM; 'dwell ps' lists those that are");
        }
        Map<String, String> status = new HashMap<>();
        for (String line : Files.readAllLines(proc(pid, "status"), StandardCharsets.ISO_8859_1)) {
            // Of several values the last counts: the innermost namespace's pid, and the user for files.
            String[] words = line.split("\\s+");
            status.put(words[0], words[words.length - 1]);
            if (line.matches("State:\\s+[Tt].*")) {
                throw new BadInputException("process " + pid + " is stopped; let it continue first");
            }
        }
        if (!Long.toString(pid).equals(status.get("Tgid:"))) {
            throw new BadInputException(pid + " is a thread of process " + status.get("Tgid:") + "; record that");
        }
        Path root = proc(pid, "root");
        Path socket = root.resolve("tmp/.java_pid" + status.getOrDefault("NSpid:", "" + pid));
        if (!Files.exists(socket)
                && (Long.parseUnsignedLong(status.getOrDefault("SigCgt:", "0"), 16) & SIGQUIT_MASK) == 0) {
            throw new BadInputException("the JVM " + pid + " cannot be attached to: it is still starting, or runs with"
                    + " -Xrs and without an attach socket");
        }
        return new Target(pid, root, Integer.parseUnsignedInt(status.getOrDefault("Uid:", "0")), socket);
    }
}
