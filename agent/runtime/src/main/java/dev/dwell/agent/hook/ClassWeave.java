package dev.dwell.agent.hook;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Puts advice around one class's methods. It adds no field and no method, so it works on a loaded class too. */
final class ClassWeave extends ClassVisitor {
    private final String className;
    private final List<ActiveHook> hooks;
    private boolean hasFrames;
    private boolean changed;

    private ClassWeave(ClassWriter writer, String className, List<ActiveHook> hooks) {
        super(Opcodes.ASM9, writer);
        this.className = className;
        this.hooks = hooks;
    }

    /** Null if no hook wants any of its methods. */
    static byte @Nullable [] apply(ClassReader reader, List<ActiveHook> hooks) {
        // Frames are carried over and not computed, which would load classes.
        ClassWriter writer = new ClassWriter(reader, 0);
        ClassWeave weave = new ClassWeave(writer, reader.getClassName(), hooks);
        reader.accept(weave, ClassReader.EXPAND_FRAMES);
        return weave.changed ? writer.toByteArray() : null;
    }

    static boolean canWeave(int access) {
        return (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE)) == 0;
    }

    @Override
    public void visit(int version, int access, String name, String signature, String superName, String[] interfaces) {
        hasFrames = (version & 0xFFFF) >= Opcodes.V1_6;
        super.visit(version, access, name, signature, superName, interfaces);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
        if (!canWeave(access) || name.equals("<clinit>")) {
            return method;
        }
        for (ActiveHook hook : hooks) {
            Advice<?> advice = hook.isOn() ? hook.adviceFor(className, name, descriptor) : null;
            if (advice != null) {
                int site = hook.siteOf(advice);
                method = name.equals("<init>")
                        ? new ConstructorWeave(method, site)
                        : new MethodWeave(method, access, descriptor, advice, site, hasFrames);
                changed = true;
            }
        }
        return method;
    }
}
