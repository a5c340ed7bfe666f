package dev.dwell.agent.config;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** The program that this JVM runs, as its command line and its jar describe it. */
public final class Program {
    private static final Set<String> GENERIC =
            Set.of("app", "application", "server", "service", "main", "root", "quarkus-run");

    private static final int MAX_PROPERTIES_BYTES = 1 << 20;

    private final Properties properties;
    private final Map<String, String> environment;

    /** The main class or jar, and never the arguments after it. */
    private final String launched;

    public Program(Properties properties, Map<String, String> environment) {
        this.properties = properties;
        this.environment = environment;
        String command = properties.getProperty("sun.java.command", "");
        String classPath = properties.getProperty("java.class.path", "");
        this.launched = isArchive(classPath) && command.startsWith(classPath) ? classPath : command.split(" ", 2)[0];
    }

    /** Whether many services' jars have this name. */
    static boolean isGeneric(String name) {
        return GENERIC.contains(name.toLowerCase(Locale.ROOT));
    }

    /** Spring's name for it; else the jar's or main class's; for a jar such as app.jar, what its manifest calls it. */
    String name() {
        String spring = new SpringName(properties, environment).find();
        if (spring != null) {
            return spring;
        }
        String file = launched.substring(Math.max(launched.lastIndexOf('/'), launched.lastIndexOf('\\')) + 1);
        String name = file.endsWith(".jar") ? file.substring(0, file.length() - ".jar".length()) : file;
        String described = isGeneric(name) ? fromManifest("Implementation-Title", "Start-Class", "Main-Class") : null;
        return described != null ? described : name.isEmpty() ? "java" : name;
    }

    /** The class that the application starts in, behind Spring Boot's launcher too; empty if unknown. */
    public String mainClass() {
        return isArchive(launched)
                ? Objects.requireNonNullElse(fromManifest("Start-Class", "Main-Class"), "")
                : launched.substring(launched.indexOf('/') + 1);
    }

    /** What the manifest or Spring Boot's build information says, with the Git commit if that alone tells builds apart. */
    @Nullable
    String version() {
        String first = isArchive(launched)
                ? launched
                : properties.getProperty("java.class.path", "").split(File.pathSeparator, 2)[0];
        if (!isArchive(first)) {
            return null;
        }
        try (JarFile jar = new JarFile(first, false)) {
            String version = jar.getManifest() == null
                    ? null
                    : jar.getManifest().getMainAttributes().getValue("Implementation-Version");
            // The first jar of a class path may be any library.
            if (!isArchive(launched) && jar.getEntry(launched.replace('.', '/') + ".class") == null) {
                return null;
            }
            version = version != null ? version : property(jar, "META-INF/build-info.properties", "build.version");
            String commit = version == null || version.endsWith("-SNAPSHOT")
                    ? property(jar, "git.properties", "git.commit.id.abbrev")
                    : null;
            return commit == null ? version : version == null ? commit : version + "+" + commit;
        } catch (IOException | IllegalArgumentException | SecurityException e) {
            return null;
        }
    }

    private static @Nullable String property(JarFile jar, String file, String key) throws IOException {
        for (String folder : List.of("", "BOOT-INF/classes/", "WEB-INF/classes/")) {
            if (jar.getEntry(folder + file) != null) {
                try (InputStream in = jar.getInputStream(jar.getEntry(folder + file))) {
                    Properties read = new Properties();
                    read.load(new ByteArrayInputStream(in.readNBytes(MAX_PROPERTIES_BYTES)));
                    return read.getProperty(key);
                }
            }
        }
        return null;
    }

    private @Nullable String fromManifest(String... keys) {
        try (JarFile jar = new JarFile(launched, false)) {
            Attributes attributes = jar.getManifest() == null
                    ? new Attributes()
                    : jar.getManifest().getMainAttributes();
            return Arrays.stream(keys)
                    .map(attributes::getValue)
                    .filter(value -> value != null && !value.isBlank() && !isGeneric(value))
                    .findFirst()
                    .orElse(null);
        } catch (IOException | SecurityException e) {
            return null;
        }
    }

    private static boolean isArchive(String path) {
        return path.endsWith(".jar") || path.endsWith(".war");
    }
}
