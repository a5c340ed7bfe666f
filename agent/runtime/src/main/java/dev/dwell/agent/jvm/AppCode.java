package dev.dwell.agent.jvm;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.config.Program;
import dev.dwell.protocol.v1.StackFrame;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Tells the application's own classes from libraries' by where they were loaded from. Only the profiler's thread refreshes it. */
public final class AppCode {
    private static final int MAX_PREFIXES = 200;
    private static final long LOOK_AGAIN_NANOS = 60_000_000_000L;
    private static final List<String> APPLICATION_FOLDERS =
            List.of("BOOT-INF/classes", "WEB-INF/classes", "quarkus-app/app/");

    private static final String JSP_PAGES = "org.apache.jsp.";

    /** Main classes that only start an application, or its tests. */
    private static final List<String> LAUNCHERS = List.of(
            "clojure.",
            "com.intellij.",
            "groovy.",
            "io.ktor.",
            "io.quarkus.",
            "io.vertx.",
            "jdk.",
            "org.apache.catalina.",
            "org.apache.karaf.",
            "org.apache.maven.",
            "org.codehaus.",
            "org.eclipse.jetty.",
            "org.gradle.",
            "org.jboss.",
            "org.junit.",
            "org.openjdk.jmh.",
            "org.springframework.boot.",
            "org.testng.",
            "play.core.",
            "worker.org.gradle.");

    /** Under these, the next part of a name tells one project from another. */
    private static final List<String> UMBRELLAS =
            List.of("com.github.", "com.google.", "io.github.", "org.apache.", "org.eclipse.", "org.springframework.");

    private final boolean given;
    private final Internals internals;
    private final LongSupplier clock;
    private volatile List<String> prefixes;
    private @Nullable String mainClass;
    private long classesSeen;
    private long lastLook;
    private @Nullable ClassLoadingMXBean classLoading;

    /** @param given the prefixes that the user set, if any */
    public AppCode(List<String> given, Internals internals, LongSupplier clock) {
        this.given = !given.isEmpty();
        this.prefixes = given;
        this.internals = internals;
        this.clock = clock;
    }

    /** The prefixes of the application's frames, after a look at the loaded classes if enough are new. */
    public List<String> refresh() {
        long loaded = classLoading().getTotalLoadedClassCount();
        long fresh = loaded - classesSeen;
        if (!given && (fresh > classesSeen / 100 || (fresh > 0 && clock.getAsLong() - lastLook > LOOK_AGAIN_NANOS))) {
            classesSeen = loaded;
            lastLook = clock.getAsLong();
            mainClass =
                    mainClass == null ? new Program(System.getProperties(), System.getenv()).mainClass() : mainClass;
            prefixes = prefixes(prefixes, mainClass, byLocation(internals.loadedClasses()));
        }
        return prefixes;
    }

    /** For between two batches, while the application is starting. */
    public void refreshIfManyAreNew() {
        if (classLoading().getTotalLoadedClassCount() - classesSeen > classesSeen / 5) {
            refresh();
        }
    }

    /** Looking it up is slow, and must not delay {@code main}. */
    private ClassLoadingMXBean classLoading() {
        classLoading = classLoading == null ? ManagementFactory.getClassLoadingMXBean() : classLoading;
        return classLoading;
    }

    public boolean owns(String className) {
        return isUnder(prefixes, className);
    }

    /** The nearest frame that a person wrote for the application; else the method that a generated proxy stands for. */
    public @Nullable StackFrame callerOf(StackTraceElement[] stack) {
        StackFrame proxied = null;
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (type.startsWith("dev.dwell.agent.") || !isUnder(prefixes, type) || isJdkProxy(type)) {
                continue;
            }
            int generated = Math.max(type.indexOf("$$"), type.indexOf("$HibernateProxy"));
            StackFrame.Builder found = StackFrame.newBuilder().setMethod(Identity.clip(frame.getMethodName()));
            if (generated < 0 && !frame.getMethodName().startsWith("$$")) {
                return found.setClassName(Identity.clip(type))
                        .setFile(Identity.clip(Objects.requireNonNullElse(frame.getFileName(), "")))
                        .setLine(frame.getLineNumber())
                        .build();
            }
            if (proxied == null && generated > 0) {
                proxied = found.setClassName(Identity.clip(type.substring(0, generated)))
                        .setLine(-1)
                        .build();
            }
        }
        return proxied;
    }

    /** The proxy of an interface that is not public lies in the interface's package, and is named after nothing. */
    private static boolean isJdkProxy(String className) {
        return className.startsWith("$Proxy", className.lastIndexOf('.') + 1);
    }

    private static Map<String, List<String>> byLocation(Class<?>[] classes) {
        IdentityHashMap<ProtectionDomain, List<String>> byDomain = new IdentityHashMap<>();
        for (Class<?> type : classes) {
            if (type.getClassLoader() != null && !type.isArray()) {
                byDomain.computeIfAbsent(type.getProtectionDomain(), domain -> new ArrayList<>())
                        .add(type.getName());
            }
        }
        Map<String, List<String>> byLocation = new HashMap<>();
        byDomain.forEach((domain, names) -> {
            CodeSource source = domain.getCodeSource();
            if (source != null && source.getLocation() != null) {
                byLocation
                        .computeIfAbsent(source.getLocation().toString(), location -> new ArrayList<>())
                        .addAll(names);
            }
        });
        return byLocation;
    }

    /** A main jar may have its libraries shaded into it, so there only the main class's own project counts. */
    static List<String> prefixes(List<String> known, String mainClass, Map<String, List<String>> classesByLocation) {
        TreeSet<String> found = new TreeSet<>(known);
        boolean ownMain = !isUnder(LAUNCHERS, mainClass);
        if (ownMain && !mainClass.isEmpty()) {
            addPrefixOf(mainClass, found); // The agent starts before that class is loaded.
        }
        classesByLocation.forEach((location, names) -> {
            boolean holdsMain = ownMain && names.contains(mainClass);
            boolean whole = APPLICATION_FOLDERS.stream().anyMatch(location::contains)
                    || (holdsMain && location.startsWith("file:") && location.endsWith("/"));
            String project = whole || !holdsMain ? "" : projectOf(mainClass);
            for (String name : whole || holdsMain ? names : List.<String>of()) {
                if (whole || (project.isEmpty() ? name.indexOf('.') < 0 : name.startsWith(project))) {
                    addPrefixOf(name, found);
                }
            }
        });
        // Alone they would make a library of every jar, the application's own too.
        if (!found.isEmpty()
                && classesByLocation.values().stream()
                        .anyMatch(names -> names.get(0).startsWith(JSP_PAGES))) {
            found.add(JSP_PAGES);
        }
        List<String> shortest = new ArrayList<>();
        for (String prefix : found) {
            if (shortest.size() < MAX_PREFIXES
                    && (shortest.isEmpty() || !prefix.startsWith(shortest.get(shortest.size() - 1)))) {
                shortest.add(prefix);
            }
        }
        return shortest;
    }

    private static void addPrefixOf(String className, Set<String> prefixes) {
        int dot = className.lastIndexOf('.');
        if (dot < 0) {
            String outermost = className.split("\\$", 2)[0];
            Collections.addAll(prefixes, outermost + ".", outermost + "$");
        } else {
            prefixes.add(className.substring(0, dot + 1));
        }
    }

    /** Such as {@code com.acme.} or {@code org.apache.kafka.}; empty for a class in no package. */
    private static String projectOf(String className) {
        int end = 0;
        for (int part = isUnder(UMBRELLAS, className) ? 3 : 2; part > 0 && className.indexOf('.', end) > 0; part--) {
            end = className.indexOf('.', end) + 1;
        }
        return className.substring(0, end);
    }

    private static boolean isUnder(List<String> prefixes, String name) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
