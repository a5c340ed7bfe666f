package dev.dwell.bench.hooks;

import static dev.dwell.bench.hooks.Clinics.now;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Clinic;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;

/**
 * What each sampler of live memory adds to the CPU of a request of a Spring Boot, Hibernate and PostgreSQL service, beside the
 * agent without them. The argument is the length in minutes (10), of which three fifths are warm-up. It then prints the
 * findings on memory of each of these healthy JVMs.
 */
public final class MemoryCostBench {
    private MemoryCostBench() {}

    public static void main(String[] arguments) throws IOException {
        double seconds = 60 * (arguments.length > 0 ? Double.parseDouble(arguments[0]) : 10);
        double start = now();
        try (Postgres database = Clinic.database();
                Scratch folder = new Scratch();
                Clinics clinics = new Clinics()) {
            for (Agents agent : Agents.MEMORY) {
                clinics.start(agent, agent.jvm(folder, ""), database);
            }
            clinics.serveUntil(start + 0.55 * seconds);
            long pid = clinics.all
                    .get(Agents.MEMORY.indexOf(Agents.HEAP_RECORDED))
                    .service()
                    .process()
                    .pid();
            try (Child record =
                    Cli.start("record", pid, "-e", "heap", "-d", "24h", "-o", folder.resolve("heap.dwell"))) {
                record.awaitOutput("Recording");
                clinics.serveUntil(start + 0.6 * seconds);
                clinics.measureUntil(start + seconds);
                record.signal("INT");
                record.finish().orFail();
            }
            for (Agents agent : Agents.MEMORY.subList(1, Agents.MEMORY.size())) {
                System.out.println(agent.label + ": findings "
                        + Cli.json("memory", folder.resolve(agent.name())).path("findings"));
            }
        }
    }
}
