package dev.dwell.e2e.prove;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.agent.Allocator;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Programs;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProveTest {
    @TempDir
    Path folder;

    private static String allocator(Object... arguments) {
        return String.join(
                " ", Jvm.on(Jdk.current()).options("-XX:TieredStopAtLevel=1").command(Allocator.class, arguments));
    }

    @Test
    void aRegressionFailsWithItsSizeAndItsFrame() {
        Path page = folder.resolve("diff.html");
        Result result = Cli.run(
                "prove",
                "--type",
                "alloc",
                "--base",
                allocator(200),
                "--new",
                allocator(150) + " && " + allocator(150),
                "--max-runs",
                6,
                "--json",
                "-o",
                page);
        JsonNode proof = result.json();

        assertThat(result.status()).as(result::toString).isEqualTo(1);
        assertThat(proof.get("verdict").asText()).isEqualTo("fail");
        assertThat(proof.at("/change/estimate").asDouble()).isCloseTo(0.5, within(0.03));
        assertThat(proof.at("/change/low").asDouble())
                .isPositive()
                .isLessThan(proof.at("/change/high").asDouble());
        assertThat(proof.at("/comparison/before").asDouble()).isCloseTo(200 << 20, withinPercentage(2));
        assertThat(proof.get("measures").findValuesAsText("type")).containsExactly("cpu", "alloc", "elapsed");
        assertThat(proof.at("/frames/0/name").asText()).endsWith("Allocator.fill");
        assertThat(page).content().contains("Allocator.fill");
    }

    @Test
    @FullCheck
    void aServiceIsJudgedByTheRequestWithoutItsStartAndWarmUp() throws IOException {
        int port = Programs.freePort();
        String url = "http://127.0.0.1:" + port + "/";
        JsonNode proof = Cli.json(
                "prove",
                "--type",
                "alloc",
                "--base",
                allocator(8, port),
                "--new",
                allocator(4, port),
                "--ready",
                url,
                "--load",
                "for i in $(seq 20); do curl -sf " + url + " || exit 1; done",
                "--max-runs",
                4);

        assertThat(proof.get("outcome").asText()).isEqualTo("cheaper");
        assertThat(proof.at("/comparison/per").asText()).isEqualTo("operation");
        assertThat(proof.at("/comparison/before").asDouble()).isCloseTo(8 << 20, withinPercentage(3));
        assertThat(proof.at("/change/estimate").asDouble()).isCloseTo(-0.5, within(0.02));
    }

    @Test
    void aCommandThatFailsIsShownWithItsLastOutput() {
        String failing = "printf 'no \\033[1;31msuch\\033[m table'; exit 7";
        Result result = Cli.run("prove", "--base", failing, "--new", failing);

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("ended with status 7", "\n  no such table");
        assertThat(Cli.run("prove", "--base", "true", "--new", "true").err()).contains("started no JVM");
    }

    @Test
    void aCommandThatHangsIsEndedWithAllThatItStarted() throws IOException {
        Path pids = folder.resolve("pids");
        String hanging = "(sleep 100 & echo $! >>" + pids + "); echo $$ >>" + pids + "; echo waiting; sleep 100";
        Result result = Cli.run("prove", "--base", hanging, "--new", hanging, "--max-time", "1s");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("did not end within", "\n  waiting");
        assertThat(Files.readAllLines(pids))
                .hasSize(2)
                .allSatisfy(pid -> assertThat(ProcessHandle.of(Long.parseLong(pid))
                                .flatMap(process -> process.info().command()))
                        .isEmpty());
    }
}
