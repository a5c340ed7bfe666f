package dev.dwell.agent.boot;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * The agent's jar as the system class loader sees it, where that loader has no OpenTelemetry SDK. The jar must hold the
 * bridge and its service file, to be an extension of OpenTelemetry's agent. But an SDK in a child loader would find them
 * through its parent, where they cannot link, and fail to start.
 */
final class JarWithoutBridge extends JarFile {
    private static final String SDK = "io/opentelemetry/sdk/trace/SpanProcessor.class";
    private static final String AUTOCONFIGURATION =
            "io/opentelemetry/sdk/autoconfigure/spi/AutoConfigurationCustomizerProvider.class";

    private final boolean showsClasses;

    private JarWithoutBridge(File file, boolean showsClasses) throws IOException {
        super(file, false);
        this.showsClasses = showsClasses;
    }

    /** @param canRun whether this JVM can load the bridge's classes at all */
    static void install(boolean canRun, BiFunction<Class<?>, String, @Nullable Field> opener)
            throws IOException, URISyntaxException, IllegalAccessException {
        ClassLoader loader = JarWithoutBridge.class.getClassLoader();
        if (loader == null) {
            return;
        }
        boolean hasSdk = canRun && loader.getResource(SDK) != null;
        if (hasSdk && loader.getResource(AUTOCONFIGURATION) != null) {
            return;
        }
        File own = new File(JarWithoutBridge.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .getCanonicalFile();
        Object classPath = read(loader, "ucp", opener);
        Object entries = classPath == null ? null : read(classPath, "loaders", opener);
        if (!(entries instanceof List)) {
            return; // A system class loader of the application's own.
        }
        for (Object entry : new ArrayList<>((List<?>) entries)) {
            Field field = find(entry, "jar", opener);
            Object jar = field == null ? null : field.get(entry);
            if (field != null && jar instanceof JarFile && isSame((JarFile) jar, own)) {
                field.set(entry, new JarWithoutBridge(own, hasSdk));
            }
        }
    }

    @Override
    public @Nullable ZipEntry getEntry(String name) {
        boolean hidden = name.startsWith("META-INF/services/") || (!showsClasses && name.startsWith("dev/dwell/otel/"));
        return hidden ? null : super.getEntry(name);
    }

    private static boolean isSame(JarFile jar, File own) throws IOException {
        File file = new File(jar.getName());
        return file.length() == own.length() && file.getCanonicalFile().equals(own);
    }

    private static @Nullable Object read(
            Object owner, String name, BiFunction<Class<?>, String, @Nullable Field> opener)
            throws IllegalAccessException {
        Field field = find(owner, name, opener);
        return field == null ? null : field.get(owner);
    }

    private static @Nullable Field find(
            Object owner, String name, BiFunction<Class<?>, String, @Nullable Field> opener) {
        for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
            Field field = opener.apply(type, name);
            if (field != null) {
                return field;
            }
        }
        return null;
    }

    /** The opener for a JVM that is too old for the agent's own. Java 9 and 10 refuse it. */
    static @Nullable Field openOnOldJvm(Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException | RuntimeException e) {
            return null;
        }
    }
}
