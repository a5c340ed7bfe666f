package dev.dwell.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Makes a JDK field accessible for the agent's entry point, without opening its package to the application. */
public final class FieldOpener implements BiFunction<Class<?>, String, @Nullable Field> {
    private final Internals internals;

    public FieldOpener(Instrumentation instrumentation) {
        this.internals = new Internals(instrumentation);
    }

    /** Null if that class itself has no such field. */
    @Override
    public @Nullable Field apply(Class<?> type, String name) {
        return Privileged.<@Nullable Field>get(() -> open(type, name));
    }

    private @Nullable Field open(Class<?> type, String name) {
        for (Field field : type.getDeclaredFields()) {
            if (field.getName().equals(name)) {
                try {
                    internals.open(type);
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException(e);
                }
                field.setAccessible(true);
                return field;
            }
        }
        return null;
    }
}
