package dev.dwell.e2e.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two ways in which a new user gets Dwell. */
@FullCheck
class DistributionTest {
    @TempDir
    Path folder;

    private static void run(String... command) {
        try (Child child = Child.start(List.of(command))) {
            child.finish().orFail();
        }
    }

    private static void assertRunsTheDemo(Path launcher, Jdk jdk) {
        ProcessBuilder command = new ProcessBuilder(launcher.toString(), "demo", "--port", "0", "--duration", "5m")
                .directory(new File("/"));
        command.environment().put("JAVA_HOME", jdk.home().toString());
        try (Child demo = Child.start(command)) {
            String url = demo.awaitOutput("Dwell is at (\\S+)").group(1);
            org.awaitility.Awaitility.await()
                    .atMost(Child.PATIENCE)
                    .pollInterval(Duration.ofSeconds(3))
                    .untilAsserted(() -> {
                        assertThat(Cli.json("share", "com.shop", "--server", url, "--service", "shop")
                                        .path("samples")
                                        .asInt())
                                .isPositive();
                        assertThat(Cli.json("slow", "--server", url, "--service", "shop")
                                        .path("requests"))
                                .isNotEmpty();
                    });
            demo.signal("TERM");
            assertThat(demo.finish().err()).doesNotContain("WARNING", "Exception");
        }
    }

    @Test
    void theArchiveRunsTheDemoElsewhereThroughALink() throws IOException {
        Path archive =
                Product.root().resolve("apps/cli/target/dwell-" + System.getProperty("dwell.version") + ".tar.gz");
        assumeTrue(Files.exists(archive) || "true".equals(System.getenv("CI")), "mvn verify makes the archive");
        Path place = Files.createDirectory(folder.resolve("some place"));

        run("tar", "-xzf", archive.toString(), "-C", place.toString(), "--strip-components=1");

        assertRunsTheDemo(Files.createSymbolicLink(folder.resolve("dwell"), place.resolve("bin/dwell")), Jdk.newest());
    }

    @Test
    void aFreshCloneBuildsItselfOnceAndRunsTheDemo() {

        Path launcher = folder.resolve("clone/dwell");
        run(
                "git",
                "clone",
                "-q",
                Product.root().toString(),
                folder.resolve("clone").toString());

        try (Child first = Child.start(List.of(launcher.toString(), "agent-path"))) {
            assertThat(Path.of(
                            first.finish(Duration.ofMinutes(15)).orFail().out().strip()))
                    .isRegularFile();
        }
        try (Child second = Child.start(List.of(launcher.toString(), "--version"))) {
            assertThat(second.finish().orFail().err()).isEmpty();
        }
        assertRunsTheDemo(launcher, Jdk.current());
    }
}
