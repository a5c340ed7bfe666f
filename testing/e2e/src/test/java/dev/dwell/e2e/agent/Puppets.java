package dev.dwell.e2e.agent;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Programs;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Drives a {@link Puppet}. */
public final class Puppets {
    private static final AtomicInteger LINES = new AtomicInteger();

    private Puppets() {}

    public static Child start(Jvm jvm) {
        return ready(jvm.start(Puppet.class));
    }

    public static Child ready(Child puppet) {
        try {
            puppet.awaitOutput("ready");
            return puppet;
        } catch (AssertionError e) {
            puppet.close();
            throw e;
        }
    }

    /** Returns once the commands are done. */
    public static void tell(Child puppet, String... commands) {
        for (String command : commands) {
            String line = command + " " + LINES.incrementAndGet();
            puppet.send(line);
            puppet.awaitOutput("done " + line + "\\b");
        }
    }

    /** Has the puppet do the commands and exit. */
    public static Result run(Jvm jvm, String... commands) {
        try (Child puppet = start(jvm)) {
            tell(puppet, commands);
            return puppet.finish().orFail();
        }
    }

    /** Whether a command that runs another, such as {@code unshare}, works here. */
    public static boolean canRun(List<String> prefix) {
        try (Child child =
                Child.start(Stream.concat(prefix.stream(), Stream.of("true")).toList())) {
            return child.finish().status() == 0;
        } catch (UncheckedIOException e) {
            return false;
        }
    }

    /** A command that runs as the user {@code nobody}, and may write in the folder. */
    public static List<String> asNobody(List<String> command, Path folder) throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        List<String> copied = new ArrayList<>(Programs.asOrdinaryUser(List.of()));
        // The JDK and the repository may be under a home folder that nobody else can enter.
        copied.addAll(List.of("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"));
        copied.addAll(command);
        return copied;
    }
}
