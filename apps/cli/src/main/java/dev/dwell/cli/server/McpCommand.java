package dev.dwell.cli.server;

import dev.dwell.cli.remote.ServerClient;
import dev.dwell.cli.source.Answers;
import dev.dwell.core.BadInputException;
import dev.dwell.mcp.ToolCall;
import dev.dwell.mcp.ToolServer;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Offer the reports to a coding assistant, as a Model Context Protocol server on stdio.",
        footer = {
            "",
            "Its tools only read. DWELL_TOKEN goes only to --server, or to a server on this machine.",
            "",
            "Examples:",
            "  dwell mcp",
            "  dwell mcp --server https://dwell.example.com"
        })
public final class McpCommand implements Callable<Integer> {
    @Option(names = "--server", paramLabel = "URL", description = "The server to ask when a call names only a service.")
    private @Nullable String server;

    @Override
    public Integer call() throws InterruptedException {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        ToolServer.serve(
                System.in,
                System.out,
                String.valueOf(McpCommand.class.getPackage().getImplementationVersion()),
                (report, call) -> open(call).get(report));
        return 0;
    }

    private Answers open(ToolCall call) {
        boolean remote = call.parameters().containsKey("service");
        String url = call.server() == null ? server : call.server();
        if (!remote && call.server() == null && !call.files().isEmpty()) {
            return Answers.of(call.files(), call.baseFiles(), call.parameters());
        }
        if (!remote || url == null || !call.files().isEmpty()) {
            throw new BadInputException("give files, or a server and a service");
        }
        // A model reads text that others wrote, so it must not be able to send the token elsewhere.
        boolean trusted =
                url.equals(server) || url.matches("(https?://)?(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?/?");
        return new Answers(call.parameters(), null, new ServerClient(url, trusted), url);
    }
}
