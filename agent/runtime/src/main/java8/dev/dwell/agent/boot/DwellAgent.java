package dev.dwell.agent.boot;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.net.URISyntaxException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The agent's entry point. Whatever goes wrong in it, the application runs. It alone is compiled for Java 8, since a JVM
 * that cannot load this class aborts.
 */
public final class DwellAgent {
    private static final String REFUSED =
            "a security manager refused it. Start the JVM with -javaagent, and if the manager is on from the start, grant that jar java.security.AllPermission";

    /** One for the JVM's whole life: a second loader would load a second async-profiler, which breaks the first. */
    private static @Nullable Object agent;

    /** The class of what the JVM passes. */
    private static Class<?> instrumentationClass = Void.class;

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
            if (agent == null) {
                agent = load(instrumentation);
            } else if (!instrumentationClass.isInstance(instrumentation)) {
                // The agent has permissions of its own, which code in a sandbox must not borrow.
                throw new IllegalArgumentException("it was not called by the JVM");
            }
            if (agent != null) {
                ((Consumer<String>) agent).accept(arguments == null ? "" : arguments);
            }
        } catch (Throwable e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            System.err.println("dwell: The agent could not start: "
                    + (cause instanceof SecurityException ? REFUSED + " (" + cause.getMessage() + ")" : cause));
        }
    }

    /** Null on a JVM that is too old. */
    @SuppressWarnings("unchecked")
    private static @Nullable Object load(Instrumentation instrumentation)
            throws IOException, URISyntaxException, ReflectiveOperationException {
        String java = System.getProperty("java.specification.version");
        if (java.startsWith("1.") || java.equals("9") || java.equals("10")) {
            System.err.println(
                    "dwell: The agent is off: it needs Java 11 or later, and this is Java " + java.replace("1.", ""));
            JarWithoutBridge.install(false, JarWithoutBridge::openOnOldJvm);
            return null;
        }
        instrumentationClass = instrumentation.getClass();
        PrivateLoader loader = PrivateLoader.ofAgentJar();
        JarWithoutBridge.install(true, (BiFunction<Class<?>, String, @Nullable Field>)
                loader.loadClass("dev.dwell.agent.jvm.FieldOpener")
                        .getConstructor(Instrumentation.class)
                        .newInstance(instrumentation));
        return loader.loadClass("dev.dwell.agent.Agent")
                .getConstructor(Instrumentation.class, String.class)
                .newInstance(instrumentation, loader.version());
    }
}
