package dev.dwell.agent;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.jvm.HeapShare;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs the static initializers of Dwell's classes, and of the libraries' that it needs, while the heap has room. A class
 * whose initializer runs out of heap can never be used again, by the agent or by the application, and much of the agent
 * is first needed for a slow request, which is just what a full heap causes. It loads Dwell's other classes too: an upgrade
 * may write over the jar, and the API and the last batch must still work then.
 */
final class StaticInitializers implements BatchPart {
    private static final String CLASS = ".class";

    /** Most are never needed, and one that cannot be loaded is only switched off. */
    private static final Pattern FRAMEWORK_HOOK = Pattern.compile("dev/dwell/agent/hook/(?!executor/).*/.*");

    private static final long NANOS_PER_TICK = 30_000_000;

    /** Those that the first line on standard error needs, and the first notice of a collection. The application needs the same. */
    private static final List<String> JDK_CLASSES = List.of(
            "java.nio.charset.CoderResult",
            "jdk.internal.misc.Blocker",
            "com.sun.management.internal.GcInfoCompositeData",
            "com.sun.management.internal.GarbageCollectionNotifInfoCompositeData");

    private final ClassLoader loader = Objects.requireNonNull(StaticInitializers.class.getClassLoader());
    private @Nullable Iterator<?> resources;
    private boolean done;

    @Override
    public boolean tick() {
        runFor(NANOS_PER_TICK);
        return false;
    }

    @Override
    public void addTo(BatchDraft draft) {}

    /** Goes on where the last call stopped. */
    void runFor(long nanos) {
        long start = System.nanoTime();
        if (resources == null) {
            if (!HeapShare.hasRoom()) {
                return;
            }
            JDK_CLASSES.forEach(StaticInitializers::initializeIfPresent);
            resources = ((Iterable<?>) loader).iterator();
        }
        try {
            while (!done && System.nanoTime() - start < nanos && HeapShare.hasRoom()) {
                done = !resources.hasNext();
                if (done) {
                    LibraryRehearsal.run();
                } else {
                    initializeIfDwells((String) resources.next());
                }
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void initializeIfPresent(String jdkClass) {
        try {
            Class.forName(jdkClass, true, null);
        } catch (ClassNotFoundException | LinkageError e) {
            // This JDK does without it, or lacks its module.
        }
    }

    private void initializeIfDwells(String resource) throws IOException, ClassNotFoundException {
        if (!resource.startsWith("dev/dwell/")
                || resource.startsWith("dev/dwell/shaded/")
                || resource.endsWith("/package-info.class")
                || !resource.endsWith(CLASS)) {
            return;
        }
        String code = resource.startsWith("dev/dwell/api/") ? "" : codeOf(resource);
        boolean hasInitializer = code.contains("<clinit>");
        try {
            // JFR must not be touched unasked.
            if (!code.contains("jdk/jfr/")
                    && (hasInitializer || !FRAMEWORK_HOOK.matcher(resource).matches())) {
                String name = resource.substring(0, resource.length() - CLASS.length());
                Class.forName(name.replace('/', '.'), hasInitializer, loader);
            }
        } catch (LinkageError e) {
            // It needs a module that this JVM lacks. The part that uses it says so, if any does.
        }
    }

    private String codeOf(String resource) throws IOException {
        try (InputStream in =
                Objects.requireNonNull(loader.getResourceAsStream(resource), "the agent's jar cannot be read")) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
    }
}
