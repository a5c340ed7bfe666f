package dev.dwell.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Opens JDK packages to the agent's private loader, and to nobody else. */
public final class Internals {
    private final @Nullable Instrumentation instrumentation;

    /** Without instrumentation, everything that needs an internal package does without. */
    public Internals(@Nullable Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    /** Loads a JDK class and makes all its members accessible. */
    public Class<?> open(String className) throws ReflectiveOperationException {
        Class<?> type = Class.forName(className, false, ClassLoader.getPlatformClassLoader());
        open(type);
        return type;
    }

    /** Makes all members of a class in any module accessible. */
    public void open(Class<?> type) throws IllegalAccessException {
        if (instrumentation == null) {
            throw new IllegalAccessException(type.getName());
        }
        Map<String, Set<Module>> toAgent = Map.of(type.getPackageName(), Set.of(Internals.class.getModule()));
        instrumentation.redefineModule(type.getModule(), Set.of(), toAgent, toAgent, Set.of(), Map.of());
    }

    /** A function that sets the integer at an address of native memory, and returns what it was. */
    public IntUnaryOperator nativeInt(long address) throws ReflectiveOperationException {
        Class<?> type = open("jdk.internal.misc.Unsafe");
        Object unsafe = type.getMethod("getUnsafe").invoke(null);
        Method exchange = type.getMethod("getAndSetInt", Object.class, long.class, int.class);
        return value -> {
            try {
                return (Integer) exchange.invoke(unsafe, null, address, value);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    /** None without instrumentation, or once the JVM is halting. The JVM may list a null for one that it is unloading. */
    public Class<?>[] loadedClasses() {
        Class<?>[] all = instrumentation == null ? null : instrumentation.getAllLoadedClasses();
        List<Class<?>> loaded = new ArrayList<>(all == null ? List.of() : Arrays.asList(all));
        loaded.removeIf(Objects::isNull);
        return loaded.toArray(new Class<?>[0]);
    }

    public @Nullable Instrumentation instrumentation() {
        return instrumentation;
    }
}
