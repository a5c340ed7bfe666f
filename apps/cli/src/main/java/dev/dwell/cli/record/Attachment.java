package dev.dwell.cli.record;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.dwell.core.BadInputException;
import dev.dwell.protocol.RecordFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * The command's side of a recording: a folder in the JVM's own {@code /tmp}, with the files of {@link RecordFolder}.
 * The folder stays this user's, so the JVM's user can write to two files and replace none. Those two are held open,
 * which keeps them readable after a container has gone.
 */
final class Attachment implements AutoCloseable {
    private static final String JAR = "dwell-agent.jar";
    private static final int MAX_STATUS_BYTES = 1 << 16;

    private final Target target;
    private final TemporaryFolder folder;
    private final List<FileChannel> open = new ArrayList<>();

    Attachment(Target target) {
        this.target = target;
        Path temporary =
                Target.hasProc() ? target.root().resolve("tmp") : Path.of(System.getProperty("java.io.tmpdir"));
        try {
            // A container's link would be followed in this process's file system, not in the container's.
            if (Target.hasProc() && Files.isSymbolicLink(temporary) && !Files.isSameFile(target.root(), Path.of("/"))) {
                throw new IOException("it is a symbolic link");
            }
            folder = new TemporaryFolder(Files.createTempDirectory(temporary, "dwell-record-"));
        } catch (IOException e) {
            throw new BadInputException("cannot write to the JVM's /tmp, which recording needs: " + e, e);
        }
    }

    void start(Map<String, String> settings, long durationNanos) throws IOException {
        Properties request = new Properties();
        settings.forEach((name, value) -> request.setProperty("dwell." + name, value));
        request.setProperty("dwell.exit.wait", "10s");
        request.setProperty(RecordFolder.DURATION_NANOS, Long.toString(durationNanos));
        try (OutputStream out = Files.newOutputStream(file(RecordFolder.REQUEST), StandardOpenOption.CREATE_NEW)) {
            request.store(out, null);
        }
        Files.copy(Distribution.agentJar(), file(JAR));
        for (String name : List.of(RecordFolder.STATUS, RecordFolder.RECORDING)) {
            open.add(FileChannel.open(Files.createFile(file(name)), StandardOpenOption.READ));
        }
        if (target.owner() != -1) {
            share();
        }
        String inside = Target.hasProc()
                ? "/tmp/" + folder.path().getFileName()
                : folder.path().toString();
        try {
            VirtualMachine jvm = target.attach();
            try {
                jvm.loadAgent(inside + "/" + JAR, RecordFolder.ARGUMENT + inside);
            } catch (AgentLoadException e) {
                // Java 8 answers in an older form, which the JDK reports as a failure with the message "0".
                String java = jvm.getSystemProperties().getProperty("java.version", "");
                if (java.startsWith("1.")) {
                    throw new BadInputException(
                            "the JVM " + target.pid() + " is Java " + java + ", and the agent needs 11 or later", e);
                }
                throw e;
            } finally {
                jvm.detach();
            }
        } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException | IOException e) {
            throw new BadInputException(
                    "cannot attach to " + target.pid() + ": " + e.getMessage() + " (it needs JDK 11 or later with the"
                            + " module java.instrument, and attaching must not be disabled)",
                    e);
        }
    }

    /** The agent's whole lines so far. */
    List<String> status() throws IOException {
        ByteBuffer bytes =
                ByteBuffer.allocate((int) Math.min(MAX_STATUS_BYTES, open.get(0).size()));
        open.get(0).read(bytes, 0);
        String text = new String(bytes.array(), 0, bytes.position(), StandardCharsets.UTF_8);
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    }

    void askToStop() throws IOException {
        Files.deleteIfExists(file(RecordFolder.REQUEST));
    }

    /** Returns the number of bytes. */
    long copyRecordingTo(Path file) throws IOException {
        return Files.copy(Channels.newInputStream(open.get(1)), file);
    }

    @Override
    public void close() throws IOException {
        for (FileChannel channel : open) {
            channel.close();
        }
        folder.close();
    }

    private void share() throws IOException {
        for (String name : List.of(RecordFolder.STATUS, RecordFolder.RECORDING)) {
            permit(file(name), "rw-------");
            if (!Files.getAttribute(file(name), "unix:uid").equals(target.owner())) {
                Files.setAttribute(file(name), "unix:uid", target.owner(), LinkOption.NOFOLLOW_LINKS);
            }
        }
        permit(file(RecordFolder.REQUEST), "rw-r--r--");
        permit(file(JAR), "rw-r--r--");
        permit(folder.path(), "rwx--x--x");
    }

    private static void permit(Path file, String permissions) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
    }

    private Path file(String name) {
        return folder.path().resolve(name);
    }
}
