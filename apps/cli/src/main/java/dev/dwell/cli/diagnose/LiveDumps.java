package dev.dwell.cli.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.dwell.cli.record.Target;
import dev.dwell.cli.source.Input;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.threads.DumpedThread;
import dev.dwell.core.threads.ThreadDump;
import dev.dwell.formats.TextFile;
import dev.dwell.formats.threaddump.ThreadDumpReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/** Takes thread dumps of a running JVM through its attach socket. Each stops it for as long as jstack would. */
final class LiveDumps {
    private final Target target;

    LiveDumps(long pid) throws IOException {
        target = Target.of(pid);
    }

    /** Quick, since the heap is not searched for the owners of locks. */
    ThreadDump platformThreads() throws IOException {
        return ThreadDumpReader.read(command("Thread.print").lines().toList()).get(0);
    }

    /** With the owners of locks, and with virtual threads where the JVM has them. */
    ThreadDump all() throws IOException {
        ThreadDump platform = ThreadDumpReader.read(
                        command("Thread.print -l").lines().toList())
                .get(0);
        if (!command("help").contains("Thread.dump_to_file")) {
            return platform;
        }
        // Without -overwrite the JVM creates the file or fails, so a name that nobody can guess is enough.
        String name = "tmp/dwell-threads-" + java.util.UUID.randomUUID() + ".json";
        Path file = target.root().resolve(name);
        try {
            String answer = command("Thread.dump_to_file -format=json /" + name);
            if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                return new ThreadDump(
                        platform.threads(),
                        platform.reportedDeadlocks(),
                        List.of(new Note(
                                "virtual-threads-missing",
                                "The JVM could not write its virtual threads: " + answer.strip())));
            }
            ThreadDump json = new Input(file.toString())
                    .read(bytes -> ThreadDumpReader.read(TextFile.lines(bytes, ThreadDumpReader.EXPECTED)))
                    .get(0);
            return json.threads().stream().anyMatch(DumpedThread::virtual)
                    ? platform.withVirtualThreadsOf(json)
                    : platform;
        } finally {
            Files.deleteIfExists(file);
        }
    }

    /** The JDK offers jcmd's commands only on an internal class, which the jar's manifest exports. */
    String command(String line) throws IOException {
        try {
            VirtualMachine jvm = target.attach();
            try (InputStream answer = (InputStream) Class.forName("sun.tools.attach.HotSpotVirtualMachine")
                    .getMethod("executeJCmd", String.class)
                    .invoke(jvm, line)) {
                // Not readAllBytes: on JDK 17 this stream fails, or ends early, when it is read into the middle of an
                // array.
                ByteArrayOutputStream text = new ByteArrayOutputStream();
                answer.transferTo(text);
                return text.toString(UTF_8);
            } finally {
                jvm.detach();
            }
        } catch (AttachNotSupportedException | ReflectiveOperationException | IOException e) {
            throw new BadInputException(
                    "cannot attach to " + target.pid() + ": " + (e.getCause() == null ? e : e.getCause()).getMessage(),
                    e);
        }
    }
}
