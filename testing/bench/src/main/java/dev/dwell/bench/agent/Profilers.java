package dev.dwell.bench.agent;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The profilers that are compared. */
public enum Profilers {
    NONE("no agent"),
    DWELL("Dwell"),
    /** As an agent with a server samples after its first minute. */
    TIMER("Dwell, timer"),
    JFR("JFR profile"),
    ASYNC("async-profiler");

    static final List<Profilers> DEFAULTS = List.of(NONE, DWELL, JFR, ASYNC);
    static final String ASYNC_DEFAULTS = "event=cpu,alloc,lock";

    final String label;

    Profilers(String label) {
        this.label = label;
    }

    /** Those named among the arguments, or else the usual ones. */
    static List<Profilers> chosen(String[] arguments, List<Profilers> usual) {
        List<Profilers> named = Stream.of(values())
                .filter(profiler -> Stream.of(arguments).anyMatch(profiler.name()::equalsIgnoreCase))
                .toList();
        return named.isEmpty() ? usual : named;
    }

    /** A JVM that this profiler records into {@code folder/out}. */
    Jvm jvm(Jdk jdk, Scratch folder) throws IOException {
        Path out = Files.createDirectories(folder.resolve("out"));
        Jvm jvm = Jvm.on(jdk);
        return switch (this) {
            case NONE -> jvm;
            case DWELL -> jvm.agent("file=" + out);
            case TIMER -> jvm.agent("file=" + out, "cpu.engine=timer", "cpu.interval=20ms");
            case JFR -> jvm.options("-XX:StartFlightRecording=settings=profile,filename=" + out.resolve("out.jfr"));
            case ASYNC -> jvm.options(asyncOption(folder, out.resolve("out.jfr")));
        };
    }

    /** The JVM option that starts async-profiler alone. */
    public static String asyncOption(Scratch folder, Path recording) throws IOException {
        return "-agentpath:" + asyncLibrary(folder) + "=start," + ASYNC_DEFAULTS + ",file=" + recording;
    }

    static Path asyncLibrary(Scratch folder) throws IOException {
        return Product.asyncProfiler(folder.resolve("libasyncProfiler.so"));
    }
}
