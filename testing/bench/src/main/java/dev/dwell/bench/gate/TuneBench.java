package dev.dwell.bench.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** {@code bench/run tune [SEARCHES]}: how often {@code dwell tune} finds a winner among variants that change nothing. */
public final class TuneBench {
    private static final int ROUNDS = 3;

    private TuneBench() {}

    public static void main(String[] args) throws IOException {
        int searches = args.length > 0 ? Integer.parseInt(args[0]) : 20;
        int winners = 0;
        for (int search = 1; search <= searches; search++) {
            try (Scratch scratch = new Scratch()) {
                JsonNode report = search(scratch);
                winners += Files.exists(scratch.resolve("best.patch")) ? 1 : 0;
                System.out.println(search + ": " + report.get("attempts").findValuesAsText("result"));
            }
        }
        System.out.println(winners + " of " + searches + " searches found a winner");
    }

    private static JsonNode search(Scratch scratch) throws IOException {
        Path project = Files.createDirectory(scratch.resolve("project"));
        Files.writeString(project.resolve("notes.txt"), "Nothing reads this.\n");
        run(
                scratch,
                "sh",
                "-c",
                "git init -q && git add . && git -c user.name=Bench -c user.email=bench@localhost commit -qm Start");
        String program = String.join(
                " ",
                Jvm.on(Jdk.current())
                        .options("-XX:TieredStopAtLevel=1", "-Dorders=500")
                        .command(Orders.class));
        return run(
                        scratch,
                        Product.launcher().toString(),
                        "tune",
                        "--json",
                        "--run=" + program,
                        "--test=true",
                        "--propose=echo $DWELL_ROUND >>notes.txt",
                        "--rounds=" + ROUNDS,
                        "--output=" + scratch.resolve("best.patch"))
                .json();
    }

    private static Result run(Scratch scratch, String... command) {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(scratch.resolve("project").toFile());
        builder.environment().put("XDG_CACHE_HOME", scratch.resolve("cache").toString());
        try (Child child = Child.start(builder)) {
            return child.finish(Duration.ofMinutes(30)).orFail();
        }
    }
}
