package dev.dwell.e2e.hooks;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** The class paths in {@code testing/e2e/frameworks}. Each has the same programs, on other versions of their libraries. */
enum Libraries {
    CURRENT,
    PREVIOUS,
    JAVAX;

    /** For {@code @MethodSource}. */
    static final String VERSIONS = "dev.dwell.e2e.hooks.Libraries#versions";

    /** The current ones, and in a full check the previous ones too. */
    static Stream<Libraries> versions() {
        return Product.fullCheck() ? Stream.of(CURRENT, PREVIOUS) : Stream.of(CURRENT);
    }

    /** Newer libraries run on newer JDKs, so that every JDK gets some. */
    Jdk jdk() {
        return switch (this) {
            case CURRENT -> Jdk.newest();
            case PREVIOUS -> Jdk.current();
            case JAVAX -> Jdk.all().get(0);
        };
    }

    /** Adds the programs and their libraries. */
    Jvm addTo(Jvm jvm) throws IOException {
        return addTo(jvm, "");
    }

    /** Leaves out the jars whose names start with a word, if it is not empty. */
    Jvm addTo(Jvm jvm, String without) throws IOException {
        String target = "testing/e2e/frameworks/" + name().toLowerCase(Locale.ROOT) + "/target/";
        jvm.options("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        jvm.classPath(Product.built(target + "programs.jar"));
        Arrays.stream(Files.readString(Product.built(target + "classpath")).split(File.pathSeparator))
                .map(Path::of)
                .filter(jar ->
                        without.isEmpty() || !jar.getFileName().toString().startsWith(without))
                .forEach(jvm::classPath);
        return jvm;
    }
}
