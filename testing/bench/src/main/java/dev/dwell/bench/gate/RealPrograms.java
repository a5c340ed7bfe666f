package dev.dwell.bench.gate;

import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Clinic;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;

/** Records identical JVMs of large programs, once. */
final class RealPrograms {
    static final int RUNS = 24;

    private static final int CLINIC_ROUNDS = 400;

    private RealPrograms() {}

    /** Compiles Dwell's own analysis. */
    static String javacLine(Path out) throws IOException {
        try (Stream<Path> files = Files.walk(Product.root().resolve("analysis/core/src/main/java"))) {
            Files.write(
                    out.resolve("sources"),
                    files.map(Path::toString)
                            .filter(name -> name.endsWith(".java"))
                            .sorted()
                            .toList());
        }
        return Path.of(Jdk.current().java()).resolveSibling("javac") + " -proc:none -d " + out + " -cp "
                + Product.locationOf(NullMarked.class) + ":" + Product.locationOf(com.google.re2j.Pattern.class) + " @"
                + out.resolve("sources");
    }

    static Path javac(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            Files.createDirectories(folder);
            try (Scratch out = new Scratch()) {
                for (int run = 0; run < RUNS; run++) {
                    Cli.run("run", "-o", folder.resolve(run + ".dwell"), "--", "sh", "-c", javacLine(out.resolve("")))
                            .orFail();
                }
            }
        }
        return folder;
    }

    /** Each run is the service's start and then the same requests. */
    static Path clinic(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            try (Postgres database = Clinic.database()) {
                for (int run = 0; run < RUNS; run++) {
                    try (Service service = Clinic.start(
                            Jvm.on(Jdk.current()).options("-Xmx512m").agent("file=" + folder, "start.wait=true"),
                            database)) {
                        for (int round = 0; round < CLINIC_ROUNDS; round++) {
                            int owner = 2 + round % 299;
                            List.of(
                                            "/owners/" + owner,
                                            "/owners/" + owner + "/visits",
                                            "/owners?city=City+" + owner % 30)
                                    .forEach(path -> service.send("GET " + path));
                        }
                        service.process().finish();
                    }
                }
            }
        }
        return folder;
    }
}
