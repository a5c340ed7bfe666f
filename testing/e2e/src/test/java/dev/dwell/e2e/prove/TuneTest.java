package dev.dwell.e2e.prove;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Searches with scripted proposers, on a program that allocates as many megabytes as its source says. */
class TuneTest {
    private static final String PROGRAM = """
            public class Main {
                static volatile Object sink;
                static int answer() { return 42; }
                public static void main(String[] args) {
                    for (int i = 0; i < 200 * 1024; i++) sink = new byte[1008];
                    System.out.println(answer());
                }
            }
            """;

    @TempDir
    Path folder;

    private Path project;

    @BeforeEach
    void makeProject() throws IOException {
        project = Files.createDirectories(folder.resolve("project/src")).getParent();
        Files.writeString(project.resolve("src/Main.java"), PROGRAM);
        Files.writeString(project.resolve("check"), "test \"$(java -cp out Main)\" = 42\n");
        Files.writeString(project.resolve(".gitignore"), "out\n");
        shell("git init -q && git add . && git -c user.name=Test -c user.email=test@localhost commit -qm Start");
    }

    private String shell(String line) {
        try (Child child = Child.start(new ProcessBuilder("sh", "-c", line).directory(project.toFile()))) {
            return child.finish().orFail().out();
        }
    }

    private Child start(String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(Product.launcher().toString(), "tune", "--json"), Stream.of(arguments))
                        .toList());
        builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        return Child.start(builder.directory(project.toFile()));
    }

    /** @param edits one for each round */
    private Child search(String type, String... edits) throws IOException {
        String cases = IntStream.range(0, edits.length)
                .mapToObj(round -> (round + 1) + ") " + edits[round] + ";;\n")
                .collect(Collectors.joining());
        Path proposer = Files.writeString(
                folder.resolve("propose"),
                "cat >" + folder + "/brief-$DWELL_ROUND\ncase $DWELL_ROUND in\n" + cases + "esac\n");
        return start(
                "--type",
                type,
                "--run",
                "java -XX:TieredStopAtLevel=1 -cp out Main",
                "--build",
                "javac -d out src/Main.java",
                "--test",
                "sh check",
                "--propose",
                "sh " + proposer,
                "--rounds",
                "" + edits.length,
                "--max-runs",
                type.equals("alloc") ? "3" : "8",
                "-o",
                folder.resolve("best.patch").toString());
    }

    @Test
    void onlyTheGoodVariantWinsThoughTheSearchIsStoppedOnTheWay() throws IOException {
        String[] edits = {
            "echo broken >>src/Main.java",
            "sed -i 's/200/1/;s/42/0/' src/Main.java",
            "sed -i 's/200/1/;s/42/0/' src/Main.java; echo true >check; git -c user.name=a -c user.email=a@b commit -qam Cheat",
            "echo '// neutral' >>src/Main.java",
            "sed -i 's/200/50/' src/Main.java"
        };
        try (Child stopped = search("alloc", edits)) {
            stopped.awaitOutput("Round 2 of 5");
            stopped.signal("TERM");
            assertThat(stopped.finish().err()).contains("The same command resumes");
        }
        Result result;
        try (Child resumed = search("alloc", edits)) {
            result = resumed.finish().orFail();
        }
        JsonNode report = result.json();

        assertThat(result.err()).contains("Resuming after round").doesNotContain("Round 1 of");
        assertThat(report.get("attempts").findValuesAsText("result"))
                .containsExactly("dropped", "dropped", "dropped", "no_gain", "better");
        assertThat(report.at("/attempts/0/detail").asText()).contains("the build command");
        assertThat(report.at("/attempts/1/detail").asText()).contains("the test command");
        assertThat(report.at("/attempts/2/detail").asText()).contains("check, which is off limits");
        assertThat(report.at("/change/estimate").asDouble()).isCloseTo(-0.75, within(0.02));
        assertThat(folder.resolve("brief-5"))
                .content()
                .contains("src/Main.java:5 Main.main", "Round 4, src/Main.java: no gain shown", "+// neutral");
        assertThat(shell("git status --porcelain --ignored; git log --format=%s"))
                .isEqualTo("Start\n");
        shell("git apply " + folder.resolve("best.patch"));
        assertThat(project.resolve("src/Main.java")).hasContent(PROGRAM.replace("200", "50"));
    }

    @Test
    @FullCheck
    void neutralVariantsGiveNothingBetterAndNoPatch() throws IOException {
        try (Child child = search(
                "cpu",
                IntStream.range(0, 4)
                        .mapToObj(round -> "echo '// " + round + "' >>src/Main.java")
                        .toArray(String[]::new))) {
            assertThat(child.finish().orFail().json().get("summary").asText()).startsWith("Nothing better");
        }
        assertThat(folder.resolve("best.patch")).doesNotExist();
    }

    /** In so small a heap, G1 collects hundreds of times, at far more cost than the other collectors. */
    @Test
    @FullCheck
    void aSearchOfOptionsReplacesACollectorThatDoesNotSuit() {
        shell("sed -i s/200/2000/ src/Main.java; javac -d out src/Main.java");
        try (Child child = start("--flags", "--rounds", "2", "--run", "java -XX:+UseG1GC -Xmx8m -cp out Main")) {
            JsonNode report = child.finish(Duration.ofMinutes(6)).orFail().json();

            assertThat(report.get("flags").asText()).as(report::toString).matches("-XX:\\+Use(Parallel|Serial)GC");
            assertThat(report.at("/change/high").asDouble()).isNegative();
            assertThat(report.at("/memoryBytes/after").asDouble()).isGreaterThan(8 << 20);
            assertThat(report.at("/pauseNanos/after").asDouble())
                    .isLessThan(report.at("/pauseNanos/before").asDouble());
        }
    }
}
