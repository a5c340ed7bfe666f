package dev.dwell.e2e.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the packaged commands print of requests and their calls. */
class RequestCommandsTest {
    @TempDir
    Path folder;

    private Path threeRequests() throws IOException {
        return new MadeRecording()
                .request("GET /owners", "select id,pet_id,visit_date,description from visits where pet_id=?", 376, 4)
                .request("GET /owners", "select id from owners where city=?", 1, 900)
                .request("GET /vets", "select id from vets", 1, 40)
                .write(folder.resolve("app.dwell"));
    }

    @Test
    void theListTellsAnNPlusOneFromASlowStatementAndMarksTailSamples() throws IOException {
        Path file = threeRequests();

        assertThat(Cli.run("slow", file).orFail().out()).startsWith("""
                2 slow requests; 3 requests were counted in all. Also kept: 1 tail sample, slow only for its endpoint.

                 COUNT   MEDIAN      MAX  CAUSE  ENDPOINT     CULPRIT               CALL
                     1   1.50 s   1.50 s  io     GET /owners  com.acme.Owners.show  N+1: 376 × select … from visits where pet_id=?
                     1   900 ms   900 ms  io     GET /owners  com.acme.Owners.show  slow statement: select id from owners where city=?
                tail 1  40.0 ms  40.0 ms  io     GET /vets    com.acme.Owners.show  slow statement: select id from vets
                """);
        assertThat(Cli.run("slow", file, "--call", "from vis").orFail().out())
                .startsWith("GET /owners took 1.50 s, of which 1.50 s in 376 ×");
        assertThat(Cli.json("summary", file).path("slowRequests").asInt()).isEqualTo(2);
    }

    @Test
    void aFileAndAServerPrintTheSame() throws IOException {
        Path file = threeRequests();
        try (Server server = Server.start(folder.resolve("data"))) {
            Cli.run("upload", file, "--server", server.url(), "--service", "made")
                    .orFail();

            // An upload renames the instance, and so the ids that the last table holds.
            for (String command : List.of("endpoints", "slow", "diagnose")) {
                assertThat(Cli.run(command, "--server", server.url(), "--service", "made")
                                .orFail()
                                .out())
                        .contains("select … from visits where pet_id=?")
                        .startsWith(Cli.run(command, file).orFail().out().replaceAll("(?s)START .*", ""));
            }
            assertThat(Cli.json("endpoints", "--server", server.url(), "--service", "made", "--request", "GET /vets")
                            .findValuesAsText("perRequest"))
                    .containsExactly("1");
        }
    }

    @Test
    void everyCommandSaysWhyNoRequestWasCounted() throws IOException {
        Path off = new MadeRecording().write(folder.resolve("off.dwell"));
        Path foreign = Files.writeString(folder.resolve("stacks.txt"), "app.Main.run 1\n");

        for (String command : List.of("slow", "endpoints", "summary", "diagnose")) {
            Result result = Cli.run(command, off).orFail();
            assertThat(result.out() + result.err())
                    .containsOnlyOnce("No request was counted: dwell.hooks has switched off");
        }
        assertThat(Cli.run("endpoints", foreign).orFail().out()).contains("not from Dwell's agent");
    }
}
