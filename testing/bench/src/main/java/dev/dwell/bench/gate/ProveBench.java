package dev.dwell.bench.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.core.Units;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import java.time.Duration;

/** {@code bench/run prove [TRIES]}: how often {@code dwell prove} passes an unchanged program on CPU, and what it says of a doubled hot spot. */
public final class ProveBench {
    private ProveBench() {}

    public static void main(String[] args) {
        int tries = args.length > 0 ? Integer.parseInt(args[0]) : 10;
        System.out.println("| Change | Verdict | Pairs | Estimate | Spread |\n|---|---|---|---|---|");
        for (int attempt = 0; attempt <= tries; attempt++) {
            String planted = attempt < tries ? "none" : "cpu";
            try (Child child = Cli.start("prove", "--json", "--base", line("none"), "--new", line(planted))) {
                JsonNode proof = child.finish(Duration.ofMinutes(30)).json();
                System.out.println("| "
                        + String.join(
                                " | ",
                                planted,
                                proof.path("verdict").asText(),
                                proof.at("/comparison/newRuns").asText(),
                                Units.change(proof.at("/change/estimate").asDouble()),
                                Units.percent(proof.at("/comparison/spread").asDouble()))
                        + " |");
            }
        }
    }

    private static String line(String planted) {
        return String.join(
                " ",
                Jvm.on(Jdk.current())
                        .options("-Xmx512m", "-Dplanted=" + planted)
                        .command(Orders.class));
    }
}
