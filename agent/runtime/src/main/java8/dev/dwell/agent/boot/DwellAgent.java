package dev.dwell.agent.boot;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The agent's entry point. Whatever goes wrong in it, the application runs. It alone is compiled for Java 8, since a JVM
 * that cannot load this class aborts.
 */
public final class DwellAgent {
    /** One for the JVM's whole life: a second loader would load a second async-profiler, which breaks the first. */
    private static @Nullable Object agent;

    private DwellAgent() {}

    public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
        enter(arguments, instrumentation);
    }

    public static void agentmain(@Nullable String arguments, Instrumentation instrumentation) {
        enter(arguments, instrumentation);
    }

    @SuppressWarnings("unchecked")
    private static synchronized void enter(@Nullable String arguments, Instrumentation instrumentation) {
        try {
            String java = System.getProperty("java.specification.version");
            if (java.startsWith("1.") || java.equals("9") || java.equals("10")) {
                System.err.println("dwell: The agent is off: it needs Java 11 or later, and this is Java "
                        + java.replace("1.", ""));
                JarWithoutBridge.install(false, field -> field.setAccessible(true));
                return;
            }
            if (agent == null) {
                PrivateLoader loader = PrivateLoader.ofAgentJar();
                JarWithoutBridge.install(true, (Consumer<Field>) loader.loadClass("dev.dwell.agent.jvm.FieldOpener")
                        .getConstructor(Instrumentation.class)
                        .newInstance(instrumentation));
                agent = loader.loadClass("dev.dwell.agent.Agent")
                        .getConstructor(Instrumentation.class, String.class)
                        .newInstance(instrumentation, loader.version());
            }
            ((Consumer<String>) agent).accept(arguments == null ? "" : arguments);
        } catch (Throwable e) {
            System.err.println("dwell: The agent could not start: " + (e.getCause() == null ? e : e.getCause()));
        }
    }
}
