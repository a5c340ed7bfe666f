package dev.dwell.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine;

/** The subcommands. Describing one to picocli costs milliseconds, so only the one that was asked for is loaded. */
final class Commands implements Callable<Integer> {
    /** Each name with its class under this package, in the order of the help. */
    private static final String[][] ALL = {
        {"demo", "demo.DemoCommand"},
        {"ps", "record.PsCommand"},
        {"record", "record.RecordCommand"},
        {"run", "record.RunCommand"},
        {"summary", "report.SummaryCommand"},
        {"top", "report.TopCommand"},
        {"share", "report.ShareCommand"},
        {"flame", "report.FlameCommand"},
        {"convert", "report.ConvertCommand"},
        {"view", "server.ViewCommand"},
        {"endpoints", "slow.EndpointsCommand"},
        {"slow", "slow.SlowCommand"},
        {"compare", "compare.CompareCommand"},
        {"diff", "compare.DiffCommand"},
        {"gate", "compare.GateCommand"},
        {"prove", "prove.ProveCommand"},
        {"tune", "tune.TuneCommand"},
        {"diagnose", "diagnose.DiagnoseCommand"},
        {"use", "diagnose.UseCommand"},
        {"memory", "diagnose.MemoryCommand"},
        {"stat", "diagnose.StatCommand"},
        {"correlate", "diagnose.CorrelateCommand"},
        {"threads", "diagnose.ThreadsCommand"},
        {"upload", "remote.UploadCommand"},
        {"set", "remote.SetCommand"},
        {"server", "server.ServerCommand"},
        {"mcp", "server.McpCommand"},
        {"agent-path", "record.AgentPathCommand"},
        {"completion", "CompletionCommand"},
    };

    static CommandLine parser(String... args) {
        CommandLine.Model.CommandSpec spec = CommandLine.Model.CommandSpec.wrapWithoutInspection(new Commands())
                .name("dwell");
        spec.usageMessage()
                .description("An always-on JVM profiler that explains slow requests and proves fixes.")
                .synopsisSubcommandLabel("COMMAND")
                .footer("", "Try 'dwell demo'. 'dwell COMMAND --help' has each command's options and examples.");
        CommandLine root = new CommandLine(spec);
        boolean one = false;
        for (String[] command : ALL) {
            one |= args.length > 0 && args[0].equals(command[0]) && !command[0].equals("completion");
        }
        for (String[] command : ALL) {
            if (!one || args[0].equals(command[0])) {
                root.addSubcommand(command[0], subcommand(command[1]));
            }
        }
        if (!one) {
            spec.mixinStandardHelpOptions(true)
                    .version("Dwell " + Commands.class.getPackage().getImplementationVersion());
            root.addSubcommand("help", new CommandLine.HelpCommand());
        }
        // An argument that starts with @ is a name like any other, not a file of arguments.
        return root.setExpandAtFiles(false).setUsageHelpWidth(100).setUsageHelpLongOptionsMaxWidth(26);
    }

    private static CommandLine subcommand(String className) {
        try {
            CommandLine command = new CommandLine(Class.forName(Commands.class.getPackageName() + "." + className));
            CommandLine.Model.CommandSpec spec = command.getCommandSpec();
            if (spec.findOption("--help") == null) {
                spec.addOption(CommandLine.Model.OptionSpec.builder("-h", "--help")
                        .usageHelp(true)
                        .description("Show this help.")
                        .build());
            }
            spec.usageMessage().sortOptions(false).abbreviateSynopsis(true);
            return command;
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Integer call() {
        parser().usage(System.err);
        return Main.FAILED;
    }
}
