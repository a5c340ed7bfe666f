package dev.dwell.agent.shim;

import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Replaces {@code sun.misc.Unsafe} for protobuf, which would make JDK 24 and later print warnings in the application's
 * name. It has only the methods that reach a message's fields, so protobuf takes its safe path for arrays and buffers.
 */
public final class ReflectiveUnsafe {
    /** Protobuf looks for a static field of this type. */
    public static final ReflectiveUnsafe INSTANCE = new ReflectiveUnsafe();

    /** A field's "offset" is its place in this list. */
    private final List<Field> fields = new CopyOnWriteArrayList<>();

    private ReflectiveUnsafe() {}

    public synchronized long objectFieldOffset(Field field) {
        // It also asks for a field of java.nio.Buffer, which it never reads here, and at which JDK 11 would warn.
        if (!field.getDeclaringClass().getModule().isNamed()) {
            field.setAccessible(true);
        }
        fields.add(field);
        return fields.size() - 1L;
    }

    /** Protobuf calls this only to see that it does not throw. */
    public int arrayBaseOffset(Class<?> arrayType) {
        return 0;
    }

    public Object getObject(Object target, long offset) throws IllegalAccessException {
        return field(offset).get(target);
    }

    public void putObject(Object target, long offset, Object value) throws IllegalAccessException {
        field(offset).set(target, value);
    }

    public boolean getBoolean(Object target, long offset) throws IllegalAccessException {
        return field(offset).getBoolean(target);
    }

    public void putBoolean(Object target, long offset, boolean value) throws IllegalAccessException {
        field(offset).setBoolean(target, value);
    }

    public int getInt(Object target, long offset) throws IllegalAccessException {
        return field(offset).getInt(target);
    }

    public void putInt(Object target, long offset, int value) throws IllegalAccessException {
        field(offset).setInt(target, value);
    }

    public long getLong(Object target, long offset) throws IllegalAccessException {
        return field(offset).getLong(target);
    }

    public void putLong(Object target, long offset, long value) throws IllegalAccessException {
        field(offset).setLong(target, value);
    }

    public double getDouble(Object target, long offset) throws IllegalAccessException {
        return field(offset).getDouble(target);
    }

    public void putDouble(Object target, long offset, double value) throws IllegalAccessException {
        field(offset).setDouble(target, value);
    }

    private Field field(long offset) {
        return fields.get((int) offset);
    }
}
