package dev.dwell.e2e.kit;

import dev.dwell.api.Dwell;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Builds the command line of a forked JVM: {@code Jvm.on(jdk).agent("file=" + dir).start(Hot.class, "3")}. */
public final class Jvm {
    private final Jdk jdk;
    private final List<String> wrapper = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private final List<String> classPath = new ArrayList<>();

    private Jvm(Jdk jdk) {
        this.jdk = jdk;
    }

    public static Jvm on(Jdk jdk) {
        return new Jvm(jdk);
    }

    /** Adds the packaged agent, with settings such as {@code "slow.threshold=200ms"} as {@code dwell.} properties. */
    public Jvm agent(String... settings) {
        options.add("-javaagent:" + Product.agentJar());
        // On a loaded machine the default would now and then lose the last batch.
        options.add("-Ddwell.exit.wait=1m");
        Arrays.stream(settings).forEach(setting -> options.add("-Ddwell." + setting));
        return this;
    }

    /** Adds OpenTelemetry's agent, which exports nothing. */
    public Jvm openTelemetry() {
        return options(Product.openTelemetryOptions().toArray(String[]::new));
    }

    /** Runs the JVM through a command that runs another, such as {@code prlimit}. */
    public Jvm under(String... command) {
        wrapper.addAll(List.of(command));
        return this;
    }

    public Jvm options(String... more) {
        options.addAll(List.of(more));
        return this;
    }

    /** Adds to the class path, which always has the main class and the API. */
    public Jvm classPath(Path entry) {
        classPath.add(entry.toString());
        return this;
    }

    public List<String> command(Class<?> main, Object... arguments) {
        Set<String> entries = new LinkedHashSet<>(classPath);
        entries.add(Product.locationOf(main).toString());
        entries.add(Product.locationOf(Jvm.class).toString());
        entries.add(Product.locationOf(Dwell.class).toString());
        return command(List.of("-cp", String.join(File.pathSeparator, entries), main.getName()), arguments);
    }

    public Child start(Class<?> main, Object... arguments) {
        return Child.start(command(main, arguments));
    }

    /** Starts a program that has only what {@link #classPath} was given. */
    public Child start(String main, Object... arguments) {
        return Child.start(command(List.of("-cp", String.join(File.pathSeparator, classPath), main), arguments));
    }

    public Child startJar(Path jar, Object... arguments) {
        return Child.start(command(List.of("-jar", jar.toString()), arguments));
    }

    /** Runs to the end, with nothing on standard input. */
    public Result run(Class<?> main, Object... arguments) {
        try (Child child = start(main, arguments)) {
            return child.finish();
        }
    }

    private List<String> command(List<String> program, Object... arguments) {
        List<String> command = new ArrayList<>(wrapper);
        command.add(jdk.java());
        command.addAll(options);
        command.addAll(program);
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        return command;
    }
}
