package dev.dwell.e2e.diagnose;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Jvm;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A program whose first finding is known: the planted one, or none above {@code low}. */
public final class Diagnosed {
    public static final List<Diagnosed> ALL = Stream.concat(
                    Stream.of(
                            new Diagnosed("spin", "hot-spot", "price"),
                            new Diagnosed("heavy-requests", "hot-spot", "price"),
                            new Diagnosed("chase", "memory-stalled|hot-spot", "lookUp"),
                            new Diagnosed("spread-work", "cpu-saturated", ""),
                            new Diagnosed("neighbours", "cpu-saturated", ""),
                            new Diagnosed("quota", "cpu-throttled", ""),
                            new Diagnosed("exceptions", "exception-storm", "parse"),
                            new Diagnosed("fork-join", "fork-join-churn", ""),
                            new Diagnosed("garbage", "allocation-pressure", "render"),
                            new Diagnosed(
                                    "small-heap",
                                    "allocation-pressure|gc-thrashing",
                                    "",
                                    "-XX:+UseSerialGC",
                                    "-Xmx48m"),
                            new Diagnosed("explicit-gc", "explicit-gc", ""),
                            new Diagnosed("humongous", "humongous-allocation", "export", "-XX:+UseG1GC", "-Xmx128m"),
                            new Diagnosed("thread-leak", "thread-leak", ""),
                            new Diagnosed(
                                    "direct-leak",
                                    "native-memory-growth|native-leak",
                                    "",
                                    "-Xmx64m",
                                    "-XX:MaxDirectMemorySize=2g"),
                            new Diagnosed("monitor", "lock-contention", "reserve"),
                            new Diagnosed("monitor-among-idlers", "lock-contention", "reserve"),
                            new Diagnosed("background-lock", "lock-contention", "hold"),
                            new Diagnosed("writer-blocks-readers", "lock-contention", "hold"),
                            new Diagnosed("semaphore-limit", "lock-contention", "limited"),
                            new Diagnosed("deadlock", "deadlock", "hold"),
                            new Diagnosed("small-pool", "pool-starved", ""),
                            new Diagnosed("starve", "pool-starved", ""),
                            new Diagnosed("slow-partner", "slow-call", "get"),
                            new Diagnosed("chatty", "repeated-call", "get"),
                            new Diagnosed("safepoints", "time-to-safepoint", "checksum", "-XX:+UseSerialGC", "-Xmn16m"),
                            new Diagnosed("code-cache", "code-cache-full", "", "-XX:ReservedCodeCacheSize=4m"),
                            new Diagnosed(
                                    "deoptimization",
                                    "deoptimization-storm",
                                    "",
                                    "-XX:-TieredCompilation",
                                    "-XX:PerMethodRecompilationCutoff=2",
                                    "-XX:PerBytecodeRecompilationCutoff=1"),
                            new Diagnosed("class-loading", "class-loading-in-requests", "findPlugins"),
                            new Diagnosed("logging", "logging-in-requests", "audit"),
                            new Diagnosed("disk", "disk-saturated", ""),
                            new Diagnosed("descriptors", "file-descriptors-saturated", "", "-XX:-MaxFDLimit"),
                            new Diagnosed(
                                    "memory-limit", "memory-saturated", "", "-Xmx48m", "-XX:MaxDirectMemorySize=4g")),
                    HealthyPrograms.ALL.keySet().stream().map(name -> new Diagnosed(name, "", "")))
            .collect(Collectors.toList());

    public final String name;
    private final String codes;
    private final String method;
    private final String[] options;

    /** @param codes a pattern for the first finding's; empty for a healthy program */
    public Diagnosed(String name, String codes, String method, String... options) {
        this.name = name;
        this.codes = codes;
        this.method = method;
        this.options = options;
    }

    public static Diagnosed named(String name) {
        return ALL.stream()
                .filter(program -> program.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    public boolean isHealthy() {
        return codes.isEmpty();
    }

    public List<String> command(Jvm jvm, Path folder) {
        return jvm.agent(
                        "file=" + folder,
                        "upload.interval=1s",
                        "start.wait=true",
                        "request.methods=" + Steps.REQUEST_METHOD,
                        "app.packages=dev.dwell.e2e.diagnose")
                .options(options)
                .command(PlantedPrograms.class, name);
    }

    /** @param diagnosis what {@code dwell diagnose --json} printed */
    public boolean isRight(JsonNode diagnosis) {
        JsonNode first = diagnosis.at("/findings/0");
        return isHealthy()
                ? diagnosis.path("findings").findValuesAsText("severity").stream()
                        .allMatch("low"::equals)
                : first.path("code").asText().matches(codes)
                        && first.at("/frames/0").asText().endsWith(method);
    }

    @Override
    public String toString() {
        return name;
    }
}
