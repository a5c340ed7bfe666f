package dev.dwell.agent.hook;

import dev.dwell.agent.jvm.Privileged;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Calls a framework's interfaces from generated code, which the JIT compiler can inline. It is for what every request
 * does: on cold caches, each call through {@link Reflection} takes some tenths of a microsecond.
 *
 * @param <T> a public interface. Each method takes the framework's object, and then the parameters of that object's
 *     method of the same name, which must be objects. It returns that method's int, boolean or object, or 0, false or null if that throws.
 */
public final class DirectCalls<T> extends ClassValue<T> {
    private static final String NAME = "dev/dwell/agent/hook/GeneratedCalls";

    private final Class<T> shape;

    public DirectCalls(Class<T> shape) {
        this.shape = shape;
    }

    /** The calls for this object, and for any other of its class. */
    public T on(Object target) {
        return get(target.getClass());
    }

    @Override
    protected T computeValue(Class<?> type) {
        return Privileged.get(() -> generate(type));
    }

    private T generate(Class<?> type) {
        Loader loader = new Loader();
        ClassWriter code = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        code.visit(Opcodes.V11, Opcodes.ACC_PUBLIC, NAME, null, "java/lang/Object", new String[] {loader.show(shape)});
        writeConstructor(code);
        for (Method own : shape.getDeclaredMethods()) {
            Method called = findInInterfaces(type, own);
            writeCall(code, own, loader.show(called.getDeclaringClass()), called);
        }
        try {
            return shape.cast(loader.define(code.toByteArray()).getConstructor().newInstance());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot call " + type.getName(), e);
        }
    }

    /** The class itself may be private, or in a package that its module hides. */
    private static Method findInInterfaces(Class<?> type, Method own) {
        Class<?>[] parameters = Arrays.copyOfRange(own.getParameterTypes(), 1, own.getParameterCount());
        Deque<Class<?>> left = new ArrayDeque<>();
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            Collections.addAll(left, at.getInterfaces());
        }
        for (Class<?> at = left.poll(); at != null; at = left.poll()) {
            for (Method method : isVisible(at) ? at.getDeclaredMethods() : new Method[0]) {
                if (method.getName().equals(own.getName()) && Arrays.equals(method.getParameterTypes(), parameters)) {
                    return method;
                }
            }
            Collections.addAll(left, at.getInterfaces());
        }
        throw new IllegalStateException(type.getName() + " has no usable " + own.getName());
    }

    private static boolean isVisible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers()) && type.getModule().isExported(type.getPackageName());
    }

    private static void writeConstructor(ClassWriter code) {
        MethodVisitor method = code.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
        method.visitVarInsn(Opcodes.ALOAD, 0);
        method.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        method.visitInsn(Opcodes.RETURN);
        method.visitMaxs(0, 0);
    }

    private static void writeCall(ClassWriter code, Method own, String owner, Method called) {
        MethodVisitor method =
                code.visitMethod(Opcodes.ACC_PUBLIC, own.getName(), Type.getMethodDescriptor(own), null, null);
        int exit = Type.getReturnType(own).getOpcode(Opcodes.IRETURN);
        Label start = new Label();
        Label threw = new Label();
        method.visitTryCatchBlock(start, threw, threw, null);
        method.visitLabel(start);
        for (int slot = 1; slot <= own.getParameterCount(); slot++) {
            method.visitVarInsn(Opcodes.ALOAD, slot);
        }
        method.visitMethodInsn(
                Opcodes.INVOKEINTERFACE, owner, called.getName(), Type.getMethodDescriptor(called), true);
        method.visitInsn(exit);
        method.visitLabel(threw);
        method.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
        method.visitInsn(exit == Opcodes.ARETURN ? Opcodes.ACONST_NULL : Opcodes.ICONST_0);
        method.visitInsn(exit);
        method.visitMaxs(0, 0);
    }

    /** Sees the JDK and the types that it was shown, whichever loaders hold them. */
    private static final class Loader extends ClassLoader {
        private final Map<String, Class<?>> shown = new HashMap<>();

        Loader() {
            super(null);
        }

        /** Returns its name as in a class file. */
        String show(Class<?> type) {
            shown.put(type.getName(), type);
            return Type.getInternalName(type);
        }

        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length, Loader.class.getProtectionDomain());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> type = shown.get(name);
            return type == null ? super.loadClass(name, resolve) : type;
        }
    }
}
