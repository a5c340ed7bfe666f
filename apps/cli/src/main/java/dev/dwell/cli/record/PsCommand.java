package dev.dwell.cli.record;

import com.sun.tools.attach.VirtualMachine;
import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Units;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "List the JVMs that this user can record; root sees all, in containers too.",
        footer = {"", "Example:", "  dwell ps --json"})
public final class PsCommand implements Callable<Integer> {
    private static final Set<String> OPTIONS_WITH_VALUE = Set.of(
            "-cp",
            "-classpath",
            "--class-path",
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--add-opens",
            "--add-exports",
            "--add-reads",
            "--limit-modules",
            "--patch-module",
            "--enable-native-access",
            "--source");

    /** @param program the main class or jar, without the arguments, which may hold secrets */
    record Jvm(long pid, String user, long uptimeMs, long cpuMs, boolean agent, String program) {}

    record Listing(List<Jvm> jvms) {}

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() {
        Stream<Jvm> found = Target.hasProc()
                ? ProcessHandle.allProcesses().flatMap(PsCommand::onLinux)
                : VirtualMachine.list().stream()
                        .flatMap(jvm -> ProcessHandle.of(Long.parseLong(jvm.id())).stream()
                                .map(process ->
                                        describe(process, jvm.displayName().split(" ")[0], false)));
        List<Jvm> jvms = found.filter(
                        jvm -> jvm.pid() != ProcessHandle.current().pid())
                .sorted(Comparator.comparingLong(Jvm::pid))
                .toList();
        Terminal terminal = new Terminal();
        terminal.show(new Listing(jvms), json, List.of(), () -> print(jvms, terminal));
        return 0;
    }

    private static void print(List<Jvm> jvms, Terminal terminal) {
        if (jvms.isEmpty()) {
            terminal.status("No JVM is running that this user can see.");
            return;
        }
        Table table = new Table(">PID", "USER", ">UPTIME", ">CPU", "AGENT", "PROGRAM");
        for (Jvm jvm : jvms) {
            table.row(
                    Long.toString(jvm.pid()),
                    jvm.user(),
                    Units.duration(jvm.uptimeMs() * 1e6),
                    Units.duration(jvm.cpuMs() * 1e6),
                    jvm.agent() ? "yes" : "-",
                    jvm.program());
        }
        table.print(terminal);
    }

    private static Stream<Jvm> onLinux(ProcessHandle process) {
        try {
            if (!Target.isJvm(process.pid())) {
                return Stream.empty();
            }
            String command =
                    new String(Files.readAllBytes(Target.proc(process.pid(), "cmdline")), StandardCharsets.UTF_8);
            return Stream.of(describe(process, programOf(List.of(command.split("\0"))), hasAgent(process.pid())));
        } catch (IOException e) {
            return Stream.empty(); // It has exited, or is another user's.
        }
    }

    /** False where there is no {@code /proc} to tell. */
    static boolean hasAgent(long pid) throws IOException {
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Target.proc(pid, "task"))) {
            for (Path thread : threads) {
                try {
                    if (Files.readString(thread.resolve("comm"), StandardCharsets.ISO_8859_1)
                            .equals("dwell-profiler\n")) {
                        return true;
                    }
                } catch (IOException e) {
                    // The thread has ended.
                }
            }
        } catch (NoSuchFileException e) {
            // So has the process, or there is no /proc.
        }
        return false;
    }

    /** The first argument that is not the JVM's own; for a launcher of another name, that launcher. */
    static String programOf(List<String> command) {
        String launcher = command.isEmpty() ? "" : command.get(0);
        for (int i = 1; i < command.size() && launcher.matches("(.*/)?java"); i++) {
            if (OPTIONS_WITH_VALUE.contains(command.get(i))) {
                i++;
            } else if (command.get(i).startsWith("--module=")) {
                return command.get(i).substring("--module=".length());
            } else if (!command.get(i).startsWith("-")) {
                return command.get(i);
            }
        }
        return launcher;
    }

    private static Jvm describe(ProcessHandle process, String program, boolean agent) {
        ProcessHandle.Info info = process.info();
        return new Jvm(
                process.pid(),
                info.user().orElse("?"),
                info.startInstant()
                        .map(start -> Duration.between(start, Instant.now()).toMillis())
                        .orElse(0L),
                info.totalCpuDuration().map(Duration::toMillis).orElse(0L),
                agent,
                program);
    }
}
