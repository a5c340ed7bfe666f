package dev.dwell.lambdas;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.stream.Stream;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * One lambda as a class, which holds what it captured and calls a new static method of its host. Only the host may call the
 * target, which is often private. The class and its fields are named as the JVM would name them.
 */
final class Lambda {
    private static final Type OBJECT = Type.getType(Object.class);

    private final ClassNode host;
    private final boolean inInterface;
    private final Type type;
    private final Method factory;
    private final Method constructor;
    private final Type[] captured;

    /** The interface's method: as it is declared, and with the types that it has in this place. */
    private final Method erased;

    private final Type specific;
    private final Handle target;
    private final Method body;

    Lambda(ClassNode host, InvokeDynamicInsnNode site, int number) {
        this.host = host;
        inInterface = (host.access & ACC_INTERFACE) != 0;
        type = Type.getObjectType(host.name + "$$Lambda$" + number);
        factory = new Method("get$Lambda", site.desc);
        captured = factory.getArgumentTypes();
        constructor = new Method("<init>", Type.VOID_TYPE, captured);
        erased = new Method(site.name, ((Type) site.bsmArgs[0]).getDescriptor());
        target = (Handle) site.bsmArgs[1];
        specific = (Type) site.bsmArgs[2];
        body = new Method("lambda$call$$" + number, erased.getReturnType(), join(captured, erased.getArgumentTypes()));
    }

    String className() {
        return type.getInternalName();
    }

    /** What takes the place of the {@code invokedynamic}. */
    MethodInsnNode creation() {
        return new MethodInsnNode(INVOKESTATIC, className(), factory.getName(), factory.getDescriptor(), false);
    }

    void addBodyToHost() {
        GeneratorAdapter code = begin(host, ACC_STATIC | ACC_SYNTHETIC | (inInterface ? ACC_PUBLIC : 0), body);
        Type owner = Type.getObjectType(target.getOwner());
        Type[] wanted = Type.getArgumentTypes(target.getDesc());
        Type result = Type.getReturnType(target.getDesc());
        if (target.getTag() == H_NEWINVOKESPECIAL) {
            code.newInstance(owner);
            code.dup();
            result = owner;
        } else if (target.getTag() != H_INVOKESTATIC) {
            wanted = join(new Type[] {owner}, wanted);
        }
        Type[] given = join(captured, specific.getArgumentTypes());
        for (int i = 0; i < given.length; i++) {
            code.loadArg(i);
            convert(code, body.getArgumentTypes()[i], given[i]);
            if (isPrimitive(given[i]) || isPrimitive(wanted[i])) {
                convert(code, given[i], wanted[i]);
            }
        }
        int call = switch (target.getTag()) {
            case H_INVOKESTATIC -> INVOKESTATIC;
            case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
            case H_INVOKEINTERFACE -> INVOKEINTERFACE;
            default -> INVOKESPECIAL;
        };
        code.visitMethodInsn(call, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        // A result that nobody wants may stay on the stack.
        if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
            convert(code, result, erased.getReturnType());
        }
        end(code);
    }

    byte[] classFile() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        String[] interfaces = {factory.getReturnType().getInternalName()};
        writer.visit(
                host.version,
                ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC,
                className(),
                null,
                OBJECT.getInternalName(),
                interfaces);
        addFieldsAndConstructor(writer);
        addFactory(writer);
        GeneratorAdapter code = begin(writer, ACC_PUBLIC, erased);
        for (int i = 0; i < captured.length; i++) {
            code.loadThis();
            code.getField(type, field(i), captured[i]);
        }
        code.loadArgs();
        code.visitMethodInsn(INVOKESTATIC, host.name, body.getName(), body.getDescriptor(), inInterface);
        end(code);
        return writer.toByteArray();
    }

    private void addFieldsAndConstructor(ClassWriter writer) {
        GeneratorAdapter code = begin(writer, ACC_PRIVATE, constructor);
        code.loadThis();
        code.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
        for (int i = 0; i < captured.length; i++) {
            writer.visitField(ACC_PRIVATE | ACC_FINAL, field(i), captured[i].getDescriptor(), null, null);
            code.loadThis();
            code.loadArg(i);
            code.putField(type, field(i), captured[i]);
        }
        end(code);
    }

    /** One that captures nothing is made once, but not by a static initializer, which could also fail for good. */
    private void addFactory(ClassWriter writer) {
        GeneratorAdapter code = begin(writer, ACC_STATIC, factory);
        if (captured.length == 0) {
            writer.visitField(ACC_PRIVATE | ACC_STATIC, "instance", type.getDescriptor(), null, null);
            Label first = code.newLabel();
            code.getStatic(type, "instance", type);
            code.dup();
            code.ifNull(first);
            code.returnValue();
            code.mark(first);
            code.pop();
        }
        code.newInstance(type);
        code.dup();
        code.loadArgs();
        code.invokeConstructor(type, constructor);
        if (captured.length == 0) {
            code.dup();
            code.putStatic(type, "instance", type);
        }
        end(code);
    }

    private static void convert(GeneratorAdapter code, Type from, Type to) {
        if (from.equals(to)) {
            return;
        }
        if (isPrimitive(from) && isPrimitive(to)) {
            code.cast(from, to);
        } else if (isPrimitive(from)) {
            code.valueOf(from);
        } else if (!isPrimitive(to)) {
            code.checkCast(to);
        } else if (from.equals(Type.getType(Character.class))) {
            code.unbox(Type.CHAR_TYPE);
            code.cast(Type.CHAR_TYPE, to);
        } else {
            code.unbox(to);
        }
    }

    private static GeneratorAdapter begin(ClassVisitor owner, int access, Method method) {
        return new GeneratorAdapter(access, method, null, null, owner);
    }

    private static void end(GeneratorAdapter code) {
        code.returnValue();
        code.endMethod();
    }

    private static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }

    private static String field(int index) {
        return "arg$" + (index + 1);
    }

    private static Type[] join(Type[] first, Type[] second) {
        return Stream.concat(Stream.of(first), Stream.of(second)).toArray(Type[]::new);
    }
}
