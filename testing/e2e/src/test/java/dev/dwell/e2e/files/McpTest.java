package dev.dwell.e2e.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dwell.e2e.agent.KnownAmounts;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Server;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SDK's own client against {@code dwell mcp}. */
class McpTest {
    private static McpSyncClient client;

    @TempDir
    static Path folder;

    @BeforeAll
    static void connect() {
        client = McpClient.sync(new StdioClientTransport(
                        ServerParameters.builder(Product.launcher().toString())
                                .args("mcp")
                                .build(),
                        McpJsonDefaults.getMapper()))
                .requestTimeout(Child.PATIENCE)
                .initializationTimeout(Child.PATIENCE)
                .build();
        client.initialize();
    }

    @AfterAll
    static void disconnect() {
        client.closeGracefully();
    }

    private static String call(String tool, boolean fails, Map<String, Object> arguments) {
        McpSchema.CallToolResult result = client.callTool(new McpSchema.CallToolRequest(tool, arguments, null));
        String text = ((McpSchema.TextContent) result.content().get(0)).text();
        assertThat(result.isError()).as(text).isEqualTo(fails);
        return text;
    }

    private static String released() {
        return Product.root()
                .resolve("testing/e2e/src/test/resources/released/known.dwell")
                .toString();
    }

    @Test
    void everyToolOnlyReadsAndAnswersShortly() {
        Path another = folder.resolve("another.dwell");
        Cli.run(
                        "run",
                        "-o",
                        another,
                        "--",
                        Jdk.current().java(),
                        "-cp",
                        Product.locationOf(KnownAmounts.class),
                        KnownAmounts.class.getName(),
                        "arrays")
                .orFail();
        List<McpSchema.Tool> tools = client.listTools().tools();

        assertThat(tools)
                .extracting(McpSchema.Tool::name)
                .contains("top", "slow", "endpoints", "diagnose", "memory", "diff", "compare");
        for (McpSchema.Tool tool : tools) {
            Map<String, Object> arguments = new HashMap<>(Map.of("files", List.of(released())));
            arguments.putAll(
                    tool.name().equals("share")
                            ? Map.of("regex", "a")
                            : tool.name().matches("diff|gate|compare")
                                    ? Map.of("base", List.of(another.toString()))
                                    : Map.of());
            assertThat(tool.annotations().readOnlyHint()).isTrue();
            assertThat(call(tool.name(), false, arguments))
                    .as(tool.name())
                    .contains("\"notes\"")
                    .hasSizeLessThan(16_000);
        }
    }

    @Test
    void framesHaveLinesAndAServerGivesTheAnswerOfItsFile() throws IOException {
        JsonNode top =
                new ObjectMapper().readTree(call("top", false, Map.of("files", List.of(released()), "limit", 3)));

        assertThat(top.get("frames")).hasSize(3);
        assertThat(top.get("frames").findValuesAsText("name")).anyMatch(name -> name.matches(".*\\.\\w+:\\d+"));
        try (Server server = Server.start(folder.resolve("data"))) {
            Cli.run("upload", released(), "--server", server.url(), "--service", "old", "--now")
                    .orFail();
            assertThat(new ObjectMapper()
                            .readTree(call("top", false, Map.of("server", server.url(), "service", "old")))
                            .get("total"))
                    .isEqualTo(top.get("total"));
        }
    }

    @Test
    void twoFilesAreBeforeAndAfter() throws IOException {
        Path before = Files.writeString(folder.resolve("z.txt"), "main;app.A.parse 100\nmain;app.A.rest 900\n");
        Path after = Files.writeString(folder.resolve("a.txt"), "main;app.A.parse 5000\nmain;app.A.rest 900\n");

        assertThat(call("diff", false, Map.of("files", List.of(before.toString(), after.toString()), "per", "run")))
                .contains("\"name\":\"app.A.parse\",\"before\":100,\"after\":5000");
    }

    @Test
    void aMistakeIsAnAnswerThatNamesIt() {
        assertThat(call("top", true, Map.of("files", List.of("missing.jfr")))).contains("missing.jfr");
        assertThat(call("top", true, Map.of("files", List.of("-")))).contains("stdin carries the protocol");
        assertThat(call("top", true, Map.of())).contains("give files");
    }
}
