package dev.dwell.agent.config;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds {@code spring.application.name} where Spring Boot looks for it, profiles aside, without running Spring. */
final class SpringName {
    private static final String KEY = "spring.application.name";
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern ARGUMENT = Pattern.compile(" --spring\\.application\\.name=(\\S+)");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:}]+)(?::([^}]*))?}");
    private static final Pattern YAML_LINE = Pattern.compile("( *)([\\w.-]+) *:(?: +([^#]*?))? *(?:#.*)?");

    private final Properties properties;
    private final Map<String, String> environment;

    SpringName(Properties properties, Map<String, String> environment) {
        this.properties = properties;
        this.environment = environment;
    }

    @Nullable
    String find() {
        Matcher argument = ARGUMENT.matcher(properties.getProperty("sun.java.command", ""));
        String name = argument.find() ? argument.group(1) : setting(KEY);
        Path folder = Path.of(properties.getProperty("user.dir", ""));
        List<Path> roots = new ArrayList<>(List.of(folder));
        for (String entry : properties.getProperty("java.class.path", "").split(File.pathSeparator)) {
            roots.add(folder.resolve(entry));
        }
        for (int i = 0; name == null && i < roots.size(); i++) {
            name = inRoot(roots.get(i));
        }
        String resolved = name == null ? "" : resolve(name).strip();
        return resolved.isEmpty() || resolved.contains("${") || resolved.startsWith("@") ? null : resolved;
    }

    private @Nullable String setting(String key) {
        return properties.getProperty(
                key, environment.get(key.toUpperCase(Locale.ROOT).replace('.', '_')));
    }

    private String resolve(String text) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            String value = setting(found.group(1));
            return Matcher.quoteReplacement(
                    value != null ? value : Objects.requireNonNullElse(found.group(2), found.group()));
        });
    }

    /** A root is a folder or a jar. One that cannot be read holds no name. */
    private static @Nullable String inRoot(Path root) {
        try (JarFile jar = Files.isRegularFile(root) ? new JarFile(root.toFile(), false) : null) {
            for (String folder : List.of("config/", "", "BOOT-INF/classes/", "WEB-INF/classes/")) {
                for (String type : List.of("properties", "yml", "yaml")) {
                    String text = read(root, jar, folder + "application." + type);
                    if (text.isEmpty()) {
                        continue;
                    }
                    String name = type.equals("properties") ? inProperties(text) : inYaml(text);
                    if (name != null) {
                        return name;
                    }
                }
            }
            return null;
        } catch (IOException | IllegalArgumentException | SecurityException e) {
            return null;
        }
    }

    private static String read(Path root, @Nullable JarFile jar, String file) throws IOException {
        if (jar == null ? !Files.isRegularFile(root.resolve(file)) : jar.getEntry(file) == null) {
            return "";
        }
        try (InputStream in = jar == null
                ? new FileInputStream(root.resolve(file).toFile())
                : jar.getInputStream(jar.getEntry(file))) {
            return new String(in.readNBytes(MAX_BYTES), StandardCharsets.UTF_8).replace("\uFEFF", "");
        }
    }

    private static @Nullable String inProperties(String text) throws IOException {
        Properties read = new Properties();
        read.load(new java.io.StringReader(text));
        return read.getProperty(KEY);
    }

    /** Follows block mappings by their indentation, which is all that this one key needs. */
    private static @Nullable String inYaml(String text) {
        TreeMap<Integer, String> keysByIndent = new TreeMap<>();
        for (String line : text.split("\\R")) {
            Matcher entry = YAML_LINE.matcher(line);
            if (entry.matches()) {
                keysByIndent.tailMap(entry.group(1).length()).clear();
                keysByIndent.put(entry.group(1).length(), entry.group(2));
                if (entry.group(3) != null
                        && String.join(".", keysByIndent.values()).equals(KEY)) {
                    return entry.group(3).replaceAll("^[\"']|[\"']$", "");
                }
            }
        }
        return null;
    }
}
