package dev.dwell.cli;

import dev.dwell.cli.output.IoErrors;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine;

/** The entry point. Every failure that a user can cause ends in one line on stderr and status 2. */
public final class Main {
    public static final int FAILED = 2;

    private Main() {}

    public static void main(String[] args) {
        System.exit(run(args));
    }

    static int run(String... args) {
        // Looking for Groovy would open every jar, the server's too.
        System.setProperty("picocli.disable.closures", "true");
        // No option has one of these types, and finding their converters takes a twentieth of a short command's time.
        System.setProperty("picocli.converters.excludes", "java.(sql|time).*");
        try {
            CommandLine line = Commands.parser(args);
            Failures failures = new Failures();
            line.setParameterExceptionHandler(failures).setExecutionExceptionHandler(failures);
            return line.execute(args);
        } catch (OutOfMemoryError e) {
            return fail("out of memory with a heap of "
                    + Units.size((double) Runtime.getRuntime().maxMemory())
                    + "; narrow the time range, or raise it with DWELL_JAVA_OPTS=-Xmx8g");
        }
    }

    /** Not lambdas: those would keep picocli's interfaces out of the class archive, and its jar would have to be opened. */
    private static final class Failures
            implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
        @Override
        public int handleParseException(CommandLine.ParameterException e, String[] args) {
            return fail(usageError(e));
        }

        @Override
        public int handleExecutionException(Exception e, CommandLine command, CommandLine.ParseResult parsed) {
            return fail(describe(e));
        }
    }

    private static String usageError(CommandLine.ParameterException e) {
        String message = String.valueOf(e.getMessage());
        if (e instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            if (e.getCommandLine().getParent() == null && !unmatched.isUnknownOption()) {
                message = "there is no command '" + unmatched.getUnmatched().get(0) + "'";
            }
            List<String> near = unmatched.getSuggestions();
            message += near.isEmpty() ? "" : " (did you mean " + near.get(0) + "?)";
        }
        return message + "; see '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    }

    private static String describe(Exception e) {
        if (System.getenv("DWELL_DEBUG") != null) {
            e.printStackTrace(System.err);
        }
        if (e instanceof BadInputException) {
            return String.valueOf(e.getMessage());
        }
        if (e instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
            return IoErrors.describe(unchecked.getCause());
        }
        return e instanceof IOException failure
                ? IoErrors.describe(failure)
                : "internal error: " + e + " (set DWELL_DEBUG=1 for the stack trace)";
    }

    private static int fail(String message) {
        new Terminal().error(message);
        return FAILED;
    }
}
