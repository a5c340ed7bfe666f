package dev.dwell.bench.diagnose;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.diagnose.Diagnosed;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Clinic;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Programs;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Records each planted and each healthy program, and judges its first finding: {@code bench/run findings quiet|busy [FOLDER [NAMES]]}.
 * A busy machine has one more spinning thread for each CPU. Recordings that the folder already has are judged again.
 * The quota and the memory limit need root and cgroup v1, and are left out without them.
 */
public final class FindingsBench {
    private static final long RECORD_MILLIS = 8_000;
    /** A leak needs this long to show as a trend, and a code cache to fill on a busy machine. */
    private static final long TREND_MILLIS = 24_000;

    private static final long CLINIC_WARM_UP_MILLIS = 25_000;
    /** Healthy programs are nearly idle, so several run at once. */
    private static final int HEALTHY_AT_ONCE = 4;

    private static final Map<Diagnosed, String> CLINIC = Map.of(
            new Diagnosed("clinic", "", ""), "GET /owners/2",
            new Diagnosed("clinic-n-plus-1", "repeated-call", "countVisits"), "GET /owners/1/visits",
            new Diagnosed("clinic-slow-statement", "slow-call", "countDebtors"), "GET /debtors");

    private FindingsBench() {}

    public static void main(String[] arguments) throws IOException {
        String names = arguments.length > 2 ? arguments[2] : ".*";
        try (Scratch scratch = new Scratch()) {
            Path folder = arguments.length > 1 ? Path.of(arguments[1]) : scratch.resolve("recordings");
            List<Diagnosed> programs = Stream.concat(Diagnosed.ALL.stream(), CLINIC.keySet().stream())
                    .filter(one -> one.name.matches(names))
                    .toList();
            List<Diagnosed> missing = programs.stream()
                    .filter(one -> !Files.exists(folder.resolve(one.name)))
                    .toList();
            List<Child> neighbours = spinners(arguments.length > 0 && arguments[0].equals("busy") ? 1 : 0);
            try {
                record(missing, folder);
            } finally {
                neighbours.forEach(Child::close);
            }
            judge(
                    programs.stream()
                            .filter(one -> Files.exists(folder.resolve(one.name)))
                            .toList(),
                    folder);
        }
    }

    private static List<Child> spinners(int forEachCpu) {
        return IntStream.range(0, forEachCpu * Runtime.getRuntime().availableProcessors())
                .mapToObj(number ->
                        Child.start(Programs.untilInputEnds("KILL", List.of("sh", "-c", "while :; do :; done"))))
                .toList();
    }

    private static void record(List<Diagnosed> programs, Path folder) throws IOException {
        List<Diagnosed> healthy = new ArrayList<>();
        for (Diagnosed program : programs) {
            if (!CLINIC.containsKey(program) && program.isHealthy()) {
                healthy.add(program);
            } else if (!CLINIC.containsKey(program)) {
                recordPlanted(program, folder.resolve(program.name));
            }
        }
        for (int first = 0; first < healthy.size(); first += HEALTHY_AT_ONCE) {
            List<Child> running = new ArrayList<>();
            for (Diagnosed program : healthy.subList(first, Math.min(healthy.size(), first + HEALTHY_AT_ONCE))) {
                running.add(start(program.command(Jvm.on(Jdk.current()), folder.resolve(program.name))));
            }
            finish(running, RECORD_MILLIS);
        }
        if (programs.stream().anyMatch(CLINIC::containsKey)) {
            recordClinic(folder);
        }
    }

    private static void recordPlanted(Diagnosed program, Path folder) throws IOException {
        Map<String, String> limits =
                Map.of("quota", "cpu.cfs_quota_us=30000", "memory-limit", "memory.limit_in_bytes=1500M");
        String[] limit = limits.getOrDefault(program.name, "").split("[=]", -1);
        Path group = Path.of(
                "/sys/fs/cgroup",
                limit[0].replaceAll("\\..*", ""),
                "dwell-bench-" + ProcessHandle.current().pid());
        String before = program.name.equals("descriptors") ? "ulimit -n 530; " : "";
        if (limit.length > 1) {
            if (!Files.isWritable(group.resolveSibling(limit[0]))
                    || !group.toFile().mkdir()) {
                return;
            }
            Files.writeString(group.resolve(limit[0]), limit[1]);
            before = "echo $$ > " + group.resolve("cgroup.procs") + "; ";
        }
        List<String> command = new ArrayList<>(List.of("sh", "-c", before + "exec \"$@\"", "sh"));
        command.addAll(program.command(Jvm.on(Jdk.current()).options("-Dmemory.group=" + group), folder));
        List<Child> neighbours = spinners(program.name.equals("neighbours") ? 2 : 0);
        try {
            finish(
                    List.of(start(command)),
                    program.name.matches("direct-leak|code-cache") ? TREND_MILLIS : RECORD_MILLIS);
        } finally {
            neighbours.forEach(Child::close);
            if (limit.length > 1) {
                Files.delete(group);
            }
        }
    }

    private static Child start(List<String> command) {
        Child child = Child.start(command);
        child.awaitOutput("ready");
        return child;
    }

    private static void finish(List<Child> running, long millis) {
        Work.sleep(millis);
        for (Child child : running) {
            try (child) {
                child.finish();
            }
        }
    }

    /** One warm service is recorded under each load in turn. */
    private static void recordClinic(Path folder) throws IOException {
        try (Postgres database = Clinic.database();
                Scratch own = new Scratch();
                Service clinic = Clinic.start(Jvm.on(Jdk.current()).agent("file=" + own.resolve("all")), database)) {
            long start = System.nanoTime();
            while (System.nanoTime() - start < CLINIC_WARM_UP_MILLIS * 1_000_000) {
                clinic.send("GET /owners/2");
            }
            for (Map.Entry<Diagnosed, String> load : CLINIC.entrySet()) {
                Path file = Files.createDirectories(folder.resolve(load.getKey().name))
                        .resolve("clinic.dwell");
                try (Child record =
                        Cli.start("record", clinic.process().pid(), "-d", RECORD_MILLIS + "ms", "-o", file)) {
                    while (record.isAlive()) {
                        clinic.send(load.getValue());
                        Work.sleep(20);
                    }
                }
            }
        }
    }

    private static void judge(List<Diagnosed> programs, Path folder) {
        Map<Diagnosed, JsonNode> diagnoses = programs.parallelStream()
                .collect(Collectors.toMap(one -> one, one -> Cli.json("diagnose", folder.resolve(one.name))));
        for (Diagnosed program : programs) {
            JsonNode diagnosis = requireNonNull(diagnoses.get(program));
            List<String> found = new ArrayList<>();
            diagnosis
                    .path("findings")
                    .forEach(one -> found.add(one.path("code").asText() + " ("
                            + one.path("severity").asText() + ")"));
            System.out.printf(
                    "%-5s %-24s %s%n",
                    program.isRight(diagnosis) ? "right" : "WRONG", program.name, String.join(", ", found));
        }
        for (boolean healthy : List.of(false, true)) {
            List<Diagnosed> some =
                    programs.stream().filter(one -> one.isHealthy() == healthy).toList();
            System.out.printf(
                    "%s: %d of %d%n",
                    healthy ? "Healthy, with nothing above low" : "Planted, and found first",
                    some.stream()
                            .filter(one -> one.isRight(requireNonNull(diagnoses.get(one))))
                            .count(),
                    some.size());
        }
    }
}
