package dev.dwell.e2e.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Server;
import dev.dwell.formats.Export;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerCommandTest {
    @TempDir
    Path folder;

    private static void assertRefused(Result result, String cause) {
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains(cause);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--bind 0.0.0.0 | add --token-file FILE, or --no-auth",
                "--role worker | --role needs --clickhouse",
                "--role boss | there is no role 'boss'",
                "--max-disk 1KB | --max-disk must be at least",
                "--trace-url javascript:{traceId} | must be an http or https address",
                "--clickhouse http://me:s3cret@127.0.0.1:1 | must not hold credentials"
            })
    void aWrongOptionIsRefusedInOneLineBeforeAnythingIsMade(String options, String cause) {
        Path data = folder.resolve("data");
        assertRefused(
                Cli.run(Stream.concat(Stream.of("server", "--data", data), Arrays.stream(options.split(" ")))
                        .toArray()),
                cause);
        assertThat(data).doesNotExist();
    }

    @Test
    void aTakenFolderOrPortIsRefusedAndASignalStopsTheServerCleanly() {
        try (Server server = Server.start(folder)) {
            assertRefused(Cli.run("server", "--port", 0, "--data", folder), "another Dwell server is using");
            assertRefused(
                    Cli.run("server", "--port", server.port(), "--data", folder.resolve("other")),
                    "cannot listen on " + server.url());

            assertThat(server.get("/healthz").statusCode()).isEqualTo(200);
            server.process().signal("TERM");
            assertThat(server.process().finish().orFail().err()).isEmpty();
        }
    }

    @Test
    @FullCheck
    void viewServesOldFilesEachUnderItsName() throws IOException {
        Path before = Files.write(
                folder.resolve("before.pb.gz"),
                new TestBatch("", "", 0, 1_000_000_000_000L).cpu("m.A.x", 30).file("cpu", Export.PPROF));
        Path after = Files.write(
                folder.resolve("after.pb.gz"),
                new TestBatch("", "", 0, 1_100_000_000_000L).cpu("m.A.x", 10).file("cpu", Export.PPROF));
        try (Child view = Cli.start("view", before, after)) {
            TestClient client =
                    new TestClient(view.awaitOutput("Dwell is at (\\S+)").group(1));

            JsonNode diff = client.api("diff?base-service=before.pb.gz&service=after.pb.gz&per=run");
            assertThat(List.of(diff.get("before").asInt(), diff.get("after").asInt()))
                    .containsExactly(30, 10);
            view.signal("TERM");
            view.finish().orFail();
        }
        assertRefused(Cli.run("view", Files.writeString(folder.resolve("empty"), "")), "it is empty");
    }
}
