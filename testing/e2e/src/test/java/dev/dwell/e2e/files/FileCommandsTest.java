package dev.dwell.e2e.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.agent.KnownWork;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged commands on files. What each format and analysis gives is tested in its own module. */
class FileCommandsTest {
    @TempDir
    Path folder;

    private Path stacks(String name, long parse) throws IOException {
        return Files.writeString(
                folder.resolve(name), "app.Main.run;app.Json.parse " + parse + "\napp.Main.run;app.Db.read 3000\n");
    }

    private static void assertRefused(String cause, Object... arguments) {
        Result result = Cli.run(arguments);

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).startsWith("dwell: ").contains(cause);
    }

    @Test
    void topPrintsAnAlignedTable() throws IOException {
        assertThat(Cli.run("top", stacks("a.txt", 1000)).orFail().out()).isEqualTo("""
                samples: 4,000 in 4,000 samples of collapsed

                 SELF      %  TOTAL       %  NAME
                3,000  75.0%  3,000   75.0%  app.Db.read
                1,000  25.0%  1,000   25.0%  app.Json.parse
                    0   0.0%  4,000  100.0%  app.Main.run
                """);
    }

    @Test
    void stdinFoldersAndSeveralFilesAddUp() throws IOException {
        Path first = stacks("a.txt", 1000);
        Files.writeString(folder.resolve("README"), "Not a profile.");

        try (Child child = Cli.start("share", "parse", "-", first, folder, "--json")) {
            child.send("app.Json.parse 7");
            JsonNode share = child.finish().orFail().json();

            assertThat(share.path("weight").asLong()).isEqualTo(2007);
            assertThat(share.path("notes").toString()).contains("Skipped", "README");
        }
    }

    @Test
    void badInputGetsOneLineAndNothingIsWritten() throws IOException {
        Path good = stacks("a.txt", 1);
        Path output = Files.writeString(folder.resolve("out.collapsed"), "kept");

        assertRefused("missing.jfr: no such file", "convert", good, folder.resolve("missing.jfr"), "-o", output);
        assertRefused("its types are: samples", "top", good, "--type", "alloc");
        assertRefused("not a regular expression", "top", good, "--focus", "(");
        assertRefused("also an input", "convert", good, "-o", good);
        assertRefused("did you mean summary?", "sumary");
        assertRefused("try 'dwell threads'", "stat", Files.writeString(folder.resolve("dump"), "Full thread dump\n"));
        assertRefused(
                "nothing answers there", "top", "--server", "http://127.0.0.1:" + Server.freePort(), "--service", "x");
        assertThat(output).hasContent("kept");
    }

    @Test
    void theGatesVerdictIsItsExitStatus() throws IOException {
        Path base = stacks("base.txt", 1000);
        Path worse = stacks("worse.txt", 30_000);

        assertThat(Cli.run("gate", "--base", worse, "--new", base, "--per", "run")
                        .status())
                .isEqualTo(0);
        assertThat(Cli.run("gate", "--base", base, "--new", base, "--base-ops", 5, "--new-ops", 5)
                        .status())
                .isEqualTo(3);
        assertThat(Cli.run("gate", base, "--max-share", "Json=20%").status()).isEqualTo(1);
        Result failed =
                Cli.run("gate", "--base", base, "--new", worse, "--base-ops", 10, "--new-ops", 10, "--markdown");
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.out()).contains("| 100 | 3,000 | clear | app.Json.parse |");
    }

    @Test
    void diffIsPerOperationWhereCountsAreGiven() throws IOException {
        JsonNode diff = Cli.json(
                "diff",
                stacks("a.txt", 1000),
                stacks("b.txt", 1000),
                "--ops",
                "10,100",
                "-o",
                folder.resolve("diff.svg"));

        assertThat(List.of(
                        diff.path("per").asText(),
                        diff.at("/frames/0/name").asText(),
                        diff.at("/frames/0/before").asText(),
                        diff.at("/frames/0/after").asText()))
                .containsExactly("operation", "app.Db.read", "300", "30");
        assertThat(folder.resolve("diff.svg")).content().contains("was 300");
    }

    @Test
    void aNameCannotDriveTheTerminal() throws IOException {
        assertThat(Cli.run("top", Files.writeString(folder.resolve("a.txt"), "main;\u001b[2Jcleared 5\n"))
                        .orFail()
                        .out())
                .contains("?[2Jcleared")
                .doesNotContain("\u001b");
    }

    @Test
    void aRecordingConvertsToWhatPprofAndTheJdkOpenWithTheSameTotals() throws IOException {
        Path recording = folder.resolve("run.dwell");
        List<Object> run = new ArrayList<>(List.of("run", "-o", recording, "--engine", "async", "--"));
        run.addAll(Jvm.on(Jdk.current()).command(KnownWork.class));
        Cli.run(run.toArray()).orFail();
        JsonNode top = Cli.json("top", recording);

        Cli.run("convert", recording, "-o", folder.resolve("run.jfr")).orFail();
        Cli.run("convert", recording, "-o", folder.resolve("run.pb.gz")).orFail();

        assertThat(jdk.jfr.consumer.RecordingFile.readAllEvents(folder.resolve("run.jfr")))
                .filteredOn(event -> event.getEventType().getName().equals("jdk.ExecutionSample"))
                .hasSize(top.path("samples").asInt());
        if (!Product.fullCheck()) {
            return; // Go builds pprof at its first use, which takes minutes.
        }
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":")).anyMatch(place -> Files.isExecutable(Path.of(place, "go"))),
                "go is not installed");
        try (Child pprof = Child.start(List.of(
                "go",
                "tool",
                "pprof",
                "-top",
                "-unit=ns",
                folder.resolve("run.pb.gz").toString()))) {
            assertThat(pprof.finish(Duration.ofMinutes(10)).orFail().out())
                    .contains(
                            "of " + top.path("total") + "ns total",
                            top.at("/frames/0/name").asText());
        }
    }

    @Test
    void aFileCommandLoadsNoServerClass() throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                Product.launcher().toString(), "top", stacks("a.txt", 1).toString());
        command.environment().put("DWELL_JAVA_OPTS", "-Xlog:class+load");
        try (Child child = Child.start(command)) {
            assertThat(child.finish().orFail().out())
                    .contains("dev.dwell.cli.report.TopCommand")
                    .doesNotContain("dev.dwell.server", "armeria", "duckdb", "kafka");
        }
    }
}
