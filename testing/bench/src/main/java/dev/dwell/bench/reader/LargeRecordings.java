package dev.dwell.bench.reader;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Makes real JFR recordings of about 200 MB, once, under testing/bench/target. */
public final class LargeRecordings {
    private static final long BYTES = 200 << 20;

    static volatile @Nullable Object sink;

    private LargeRecordings() {}

    /**
     * {@code pools} records javac, whose deep and varied stacks fill the pools; {@code events} a loop with few stacks; and
     * {@code cpu-time} is {@code pools} with JDK 25's sampler. {@code small} is about 1 MB of javac under JFR's profile settings.
     */
    static Path get(String kind) throws IOException {
        Path file = Files.createDirectories(Product.root().resolve("testing/bench/target/recordings"))
                .resolve(kind + ".jfr");
        if (!Files.exists(file)) {
            System.err.println("Recording " + file.getFileName());
            Jvm jvm = Jvm.on(kind.equals("cpu-time") ? Jdk.newest() : Jdk.current())
                    .classPath(Product.locationOf(Nullable.class));
            if (!kind.equals("small")) {
                jvm.options(
                        "-XX:FlightRecorderOptions:stackdepth=512",
                        "-XX:-ResizeTLAB",
                        "-XX:TLABSize=" + (kind.equals("events") ? "2k" : "8k"));
            }
            try (Child child = jvm.start(LargeRecordings.class, kind, file)) {
                child.finish(Duration.ofMinutes(20)).orFail();
            }
        }
        return file;
    }

    public static void main(String[] args) throws IOException, ParseException {
        if (args[0].equals("small")) {
            try (jdk.jfr.Recording recording =
                    new jdk.jfr.Recording(jdk.jfr.Configuration.getConfiguration("profile"))) {
                recording.start();
                compile();
                recording.stop();
                recording.dump(Path.of(args[1]));
            }
            return;
        }
        try (jdk.jfr.Recording recording = new jdk.jfr.Recording()) {
            if (args[0].equals("cpu-time")) {
                recording.enable("jdk.CPUTimeSample").with("throttle", "1ms");
            } else {
                recording.enable("jdk.ExecutionSample").with("period", "1 ms");
            }
            recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
            recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
            recording.enable("jdk.ActiveSetting");
            recording.start();
            while (recording.getSize() < BYTES) {
                if (!args[0].equals("events")) {
                    compile();
                } else {
                    IntStream.range(0, 200_000).forEach(LargeRecordings::allocate);
                }
            }
            recording.stop();
            recording.dump(Path.of(args[1]));
        }
    }

    private static void allocate(int number) {
        sink = switch (number % 3) {
            case 0 -> new byte[900];
            case 1 -> "x".repeat(700);
            default -> new ArrayList<>(200);
        };
    }

    private static void compile() throws IOException {
        Path classes = Files.createDirectories(Product.root().resolve("testing/bench/target/recordings/classes"));
        try (Stream<Path> files = Files.walk(Product.root().resolve("analysis/core/src/main/java"));
                Stream<Path> jars = Files.list(Product.built("apps/cli/target/dwell/lib"))) {
            String classPath = jars.map(Path::toString)
                            .filter(name -> name.contains("re2j"))
                            .collect(Collectors.joining())
                    + File.pathSeparator
                    + Product.locationOf(Nullable.class);
            Stream<String> options = Stream.of("-proc:none", "-d", classes.toString(), "-cp", classPath);
            String[] arguments = Stream.concat(
                            options, files.map(Path::toString).filter(name -> name.endsWith(".java")))
                    .toArray(String[]::new);
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
                throw new IllegalStateException("the workload does not compile");
            }
        }
    }
}
