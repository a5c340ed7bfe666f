package dev.dwell.e2e.kit;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** One installed JDK. */
public final class Jdk {
    /** For {@code @MethodSource}. */
    public static final String ALL = "dev.dwell.e2e.kit.Jdk#all";

    /** For a long test that differs little between JDKs. */
    public static final String NEWEST_OR_ALL = "dev.dwell.e2e.kit.Jdk#newestOrAll";

    private final Path home;
    private final int feature;

    private Jdk(Path home) {
        this.home = home;
        // Not every JDK has a release file.
        try (Child java = Child.start(List.of(home.resolve("bin/java").toString(), "-fullversion"))) {
            this.feature = Integer.parseInt(java.awaitOutput("version \"(\\d+)").group(1));
        }
    }

    /** The JDK that runs this code. */
    public static Jdk current() {
        return new Jdk(Path.of(System.getProperty("java.home")));
    }

    /** Those in {@code DWELL_TEST_JDKS}, oldest first; without it, the current one. */
    public static List<Jdk> all() {
        String homes = System.getenv("DWELL_TEST_JDKS");
        if (homes == null || homes.isBlank()) {
            return List.of(current());
        }
        return Arrays.stream(homes.split(File.pathSeparator))
                .map(home -> new Jdk(Path.of(home)))
                .sorted(Comparator.comparingInt(Jdk::feature))
                .collect(Collectors.toList());
    }

    /** All in a full check, and else the newest. */
    public static List<Jdk> newestOrAll() {
        return Product.fullCheck() ? all() : List.of(newest());
    }

    public static Jdk newest() {
        List<Jdk> all = all();
        return all.get(all.size() - 1);
    }

    public Path home() {
        return home;
    }

    public int feature() {
        return feature;
    }

    public String java() {
        return home.resolve("bin/java").toString();
    }

    @Override
    public String toString() {
        return "JDK " + feature;
    }
}
