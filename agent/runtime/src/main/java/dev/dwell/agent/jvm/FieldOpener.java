package dev.dwell.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.function.Consumer;

/** Makes a JDK field accessible for the agent's entry point, without opening its package to the application. */
public final class FieldOpener implements Consumer<Field> {
    private final Internals internals;

    public FieldOpener(Instrumentation instrumentation) {
        this.internals = new Internals(instrumentation);
    }

    @Override
    public void accept(Field field) {
        try {
            internals.open(field.getDeclaringClass());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        field.setAccessible(true);
    }
}
