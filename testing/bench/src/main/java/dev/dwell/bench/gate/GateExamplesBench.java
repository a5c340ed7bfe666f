package dev.dwell.bench.gate;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** {@code bench/run gate-examples}: gates a JMH benchmark and a JUnit run as docs/gate.md describes, with a regression and without. */
public final class GateExamplesBench {
    private static final int RUNS = 3;

    private GateExamplesBench() {}

    public static void main(String[] args) throws IOException {
        try (Scratch scratch = new Scratch()) {
            for (String build : List.of("base", "same", "alloc")) {
                String agent = "-javaagent:" + Product.agentJar() + " -Ddwell.start.wait=true -Dplanted=" + build
                        + " -Ddwell.file=";
                java(
                        "org.openjdk.jmh.Main",
                        "OrdersBenchmark",
                        "-f",
                        "" + RUNS,
                        "-bm",
                        "ss",
                        "-wi",
                        "0",
                        "-i",
                        "1",
                        "-bs",
                        "20000",
                        "-jvmArgsAppend",
                        agent + scratch.resolve("jmh-" + build));
                for (int run = 0; run < RUNS; run++) {
                    java((agent + scratch.resolve("junit-" + build)
                                    + " org.junit.platform.console.ConsoleLauncher execute -c "
                                    + OrdersSuite.class.getName())
                            .split(" "));
                }
            }
            for (String tool : List.of("jmh", "junit")) {
                for (String build : List.of("same", "alloc")) {
                    Result gate = Cli.run(
                            "gate",
                            "--type",
                            "alloc",
                            "--per",
                            "run",
                            "--base",
                            scratch.resolve(tool + "-base"),
                            "--new",
                            scratch.resolve(tool + "-" + build));
                    System.out.println(tool + ", " + (build.equals("same") ? "no change" : "10% more allocation")
                            + ": exit status " + gate.status() + "\n" + gate.out() + gate.err());
                }
            }
        }
    }

    private static void java(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(Jdk.current().java(), "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        try (Child child = Child.start(command)) {
            child.finish().orFail();
        }
    }
}
