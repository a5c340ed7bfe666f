package dev.dwell.e2e.kit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The stacks that the asynchronous service in {@code testing/e2e/frameworks} runs on. */
public enum AsyncStack {
    WEBFLUX("OnWebFlux", "async"),
    VERTX("OnVertx", "async"),
    PEKKO("OnPekko", "async"),
    KTOR("OnKtor", "ktor"),
    PREVIOUS_WEBFLUX("OnWebFlux", "async-previous"),
    PREVIOUS_VERTX("OnVertx", "async-previous"),
    PREVIOUS_PEKKO("OnPekko", "async-previous");

    /** The class whose methods do the service's work. */
    public static final String CHORES = "com.acme.orders.Chores";

    private final String main;
    private final String module;

    AsyncStack(String main, String module) {
        this.main = main;
        this.module = module;
    }

    public Service start(Jvm jvm, Object... arguments) throws IOException {
        jvm.options("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        jvm.classPath(built("async", "programs.jar"));
        if (this == KTOR) {
            jvm.classPath(built(module, "programs.jar"));
        }
        Arrays.stream(Files.readString(built(module, "classpath")).split(File.pathSeparator))
                .map(Path::of)
                .forEach(jvm::classPath);
        return new Service(jvm.start("com.acme.orders." + main, arguments));
    }

    private static Path built(String module, String file) {
        return Product.built("testing/e2e/frameworks/" + module + "/target/" + file);
    }
}
