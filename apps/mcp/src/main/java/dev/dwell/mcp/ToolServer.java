package dev.dwell.mcp;

import dev.dwell.core.BadInputException;
import dev.dwell.core.query.Question;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpSyncServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;

/** Serves the tools on a pair of streams. */
public final class ToolServer {
    private static final String DEFAULT_LIMIT = "10";

    private ToolServer() {}

    /** Returns when the input ends. */
    public static void serve(InputStream in, OutputStream out, String version, ToolCall.Answerer answerer)
            throws InterruptedException {
        CountDownLatch ended = new CountDownLatch(1);
        InputStream watched = new FilterInputStream(in) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                if (count < 0) {
                    ended.countDown();
                }
                return count;
            }
        };
        var specification = McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper(), watched, out))
                .serverInfo("dwell", version)
                .instructions(
                        "Dwell profiles JVMs. Give each tool files, or a server and a service. A frame is Class.method, with :line where"
                                + " that is known; its file is that of the outermost class. Read the notes: they say what weakens an answer.")
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                // Answers are written by the thread that reads, since the transport cannot take two at once.
                .immediateExecution(true);
        for (Tool tool : Tool.ALL) {
            specification.toolCall(
                    McpSchema.Tool.builder(tool.name(), tool.schema())
                            .description(tool.description())
                            .annotations(McpSchema.ToolAnnotations.builder()
                                    .readOnlyHint(true)
                                    .destructiveHint(false)
                                    .build())
                            .build(),
                    (exchange, request) ->
                            call(tool, Objects.requireNonNullElse(request.arguments(), Map.of()), answerer));
        }
        McpSyncServer server = specification.build();
        ended.await();
        server.closeGracefully();
    }

    private static McpSchema.CallToolResult call(Tool tool, Map<String, Object> arguments, ToolCall.Answerer answerer) {
        McpSchema.CallToolResult.Builder result = McpSchema.CallToolResult.builder();
        try {
            ToolCall call = ToolCall.of(arguments).or("limit", DEFAULT_LIMIT);
            int limit =
                    Question.of(call.parameters(), Clock.systemUTC()).query().limitOr(0);
            return result.addTextContent(
                            ShortJson.of(tool.answer(call, answerer), Math.min(limit, ShortJson.MAX_CHARS)))
                    .isError(false)
                    .build();
        } catch (BadInputException | UncheckedIOException e) {
            return result.addTextContent(String.valueOf(e.getMessage()))
                    .isError(true)
                    .build();
        }
    }
}
