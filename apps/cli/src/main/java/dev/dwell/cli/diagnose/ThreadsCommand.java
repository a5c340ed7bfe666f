package dev.dwell.cli.diagnose;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Input;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.threads.ThreadDump;
import dev.dwell.core.threads.ThreadReport;
import dev.dwell.formats.TextFile;
import dev.dwell.formats.threaddump.ThreadDumpReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Group a JVM's threads, and find who blocks whom, deadlocks and stuck threads.",
        footer = {
            "",
            "Examples:",
            "  dwell threads 4711",
            "  dwell threads 4711 --dumps 3 --interval 2s",
            "  dwell threads dump-1.txt dump-2.txt dump-3.txt"
        })
public final class ThreadsCommand implements Callable<Integer> {
    private static final int MAX_DUMPS = 100;

    @Parameters(
            paramLabel = "PID|DUMP",
            arity = "1..*",
            description =
                    "A JVM, or dumps of one JVM in time order: jstack, jcmd, VisualVM, Spring's actuator or javacore; - for stdin.")
    private List<String> arguments;

    @Option(names = "--dumps", paramLabel = "N", description = "How many dumps to take of a JVM. Default: 1.")
    private int count = 1;

    @Option(names = "--interval", paramLabel = "TIME", description = "The time between them. Default: 1s.")
    private String interval = "1s";

    @Option(names = "--thread", paramLabel = "REGEX", description = "Group only threads whose name has a match.")
    private String thread = "";

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most frames to print of each stack; 0 for all. Default: 12.")
    private int frames = 12;

    @Option(names = "--json", description = "Print JSON, for programs.")
    private boolean json;

    private final Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (count < 1 || count > MAX_DUMPS || frames < 0) {
            throw new BadInputException(
                    frames < 0 ? "--limit cannot be negative" : "--dumps is from 1 to " + MAX_DUMPS);
        }
        NamePattern names = new NamePattern(thread);
        long pause = Units.parseDuration(interval);
        LiveProcess process = LiveProcess.of(arguments);
        List<ThreadDump> dumps = new ArrayList<>();
        for (int taken = 0; process != null && taken < count; taken++) {
            TimeUnit.NANOSECONDS.sleep(taken == 0 ? 0 : pause);
            dumps.add(new LiveDumps(process.pid()).all());
        }
        for (String argument : process == null ? arguments : List.<String>of()) {
            for (Input file : new Input(argument).files()) {
                dumps.addAll(
                        file.read(bytes -> ThreadDumpReader.read(TextFile.lines(bytes, ThreadDumpReader.EXPECTED))));
            }
        }
        ThreadReport report = ThreadReport.of(dumps, names);
        terminal.show(report, json, report.notes(), () -> print(report));
        return 0;
    }

    private void print(ThreadReport report) {
        terminal.line(Units.count(report.threadCount(), "thread")
                + (report.dumpCount() > 1 ? " in the last of " + report.dumpCount() + " dumps: " : ": ")
                + report.states().entrySet().stream()
                        .map(state -> state.getValue() + " " + state.getKey())
                        .collect(Collectors.joining(", ")));
        report.deadlocks()
                .forEach(cycle -> terminal.line(
                        "Deadlock: " + String.join(" -> ", cycle) + " -> " + cycle.get(0), Terminal.Style.BAD));
        for (ThreadReport.Blocker blocker : report.blockers()) {
            terminal.heading(blocker.thread() + " (" + blocker.state() + ") holds a " + blocker.lockClass()
                    + ", and blocks " + listed(blocker.waiters()));
            printStack(blocker.stack());
        }
        report.stuck().forEach(group -> printGroup("Stuck in all dumps: ", group));
        report.groups().stream()
                .filter(group -> !group.idle() && !report.stuck().contains(group))
                .forEach(group -> printGroup("", group));
        Map<String, Integer> idle = new LinkedHashMap<>();
        report.groups().stream()
                .filter(ThreadReport.Group::idle)
                .forEach(group -> idle.merge(group.pool(), group.count(), Integer::sum));
        if (!idle.isEmpty()) {
            terminal.line("");
            Table table = new Table(">COUNT", "IDLE, OR THE JVM'S OWN");
            idle.forEach((pool, threads) -> table.row(Units.count(threads), pool));
            table.print(terminal);
        }
    }

    private void printGroup(String label, ThreadReport.Group group) {
        terminal.heading(label + (group.count() == 1 ? group.threads().get(0) : group.count() + " of " + group.pool())
                + ", " + group.state());
        printStack(group.stack());
    }

    private void printStack(List<String> stack) {
        int shown = frames == 0 ? stack.size() : Math.min(frames, stack.size());
        stack.subList(0, shown).forEach(frame -> terminal.line("  at " + frame));
        terminal.more(stack.size() - shown);
    }

    private static String listed(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(3, names.size())))
                + (names.size() > 3 ? " and " + (names.size() - 3) + " more" : "");
    }
}
