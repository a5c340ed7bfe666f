package dev.dwell.cli.prove;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.compare.Basis;
import dev.dwell.core.compare.Pairs;
import dev.dwell.core.compare.Proof;
import dev.dwell.core.compare.Trial;
import dev.dwell.core.profile.Signal;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code prove} and {@code tune} run and judge a program. */
public final class TrialOptions {
    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "What to judge: cpu (the default), alloc, elapsed or lock.")
    private String type = Signal.CPU;

    @Option(
            names = "--per",
            paramLabel = "BASIS",
            description = "operation (the default where requests are counted) or run.")
    private @Nullable String per;

    @Option(
            names = "--max-runs",
            paramLabel = "N",
            description = "The most runs a side in one proof, from 3 to 200. Default: 20.")
    private int maxRuns = 20;

    @Option(
            names = "--max-time",
            paramLabel = "TIME",
            description = "The longest that one proof may take. Default: 1h.")
    private String maxTime = "1h";

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "A command that takes longer has hung. Default: 10m.")
    private String timeout = "10m";

    @Option(
            names = "--load",
            paramLabel = "CMD",
            description = "Drives a service. It runs twice each time: to warm up, and to measure.")
    private @Nullable String load;

    @Option(names = "--ready", paramLabel = "URL", description = "Answers once the service takes requests.")
    private @Nullable String ready;

    @Option(names = "--json", description = "Print JSON, for programs.")
    private boolean json;

    public boolean json() {
        return json;
    }

    public Proof.Rules rules(double tolerance) {
        if (!List.of(Signal.CPU, Signal.ALLOC, Trial.ELAPSED, Signal.LOCK).contains(type)) {
            throw new BadInputException("--type is cpu, alloc, elapsed or lock");
        }
        if (per != null && !per.matches("operation|run")) {
            throw new BadInputException("--per is operation or run");
        }
        if (maxRuns < Pairs.FEWEST || maxRuns > Pairs.MOST) {
            throw new BadInputException("--max-runs is from " + Pairs.FEWEST + " to " + Pairs.MOST);
        }
        return new Proof.Rules(type, per == null ? null : Basis.parse(per), tolerance, new Pairs(maxRuns));
    }

    public long maxNanos() {
        return Units.parseDuration(maxTime);
    }

    public TrialRunner runner(CompletableFuture<?> interrupted) {
        if (ready != null && load == null) {
            throw new BadInputException("--ready needs --load");
        }
        return new TrialRunner(
                type.equals(Signal.LOCK) ? "cpu,alloc,lock" : "cpu,alloc",
                load,
                readyUrl(),
                Units.parseDuration(timeout),
                interrupted);
    }

    private @Nullable URI readyUrl() {
        if (ready != null && !ready.matches("https?://[\\w.:\\[\\]-]+([/?][\\w./?&=:,+~-]*)?")) {
            throw new BadInputException("--ready takes a URL such as http://127.0.0.1:8080/health");
        }
        return ready == null ? null : URI.create(ready);
    }

    /** What makes runs comparable with earlier ones. */
    public String key() {
        return String.join("\n", type, String.valueOf(per), String.valueOf(load));
    }
}
