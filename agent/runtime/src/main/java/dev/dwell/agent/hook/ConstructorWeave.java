package dev.dwell.agent.hook;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Calls the bridge with the finished object, before each of a constructor's returns. */
final class ConstructorWeave extends MethodVisitor {
    private static final int MORE_STACK = 4;

    private final int site;

    ConstructorWeave(MethodVisitor next, int site) {
        super(Opcodes.ASM9, next);
        this.site = site;
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode == Opcodes.RETURN) {
            mv.visitLdcInsn(site);
            mv.visitVarInsn(Opcodes.ALOAD, 0);
            mv.visitInsn(Opcodes.ACONST_NULL);
            mv.visitInsn(Opcodes.ACONST_NULL);
            mv.visitMethodInsn(Opcodes.INVOKESTATIC, Weaver.BRIDGE, "enter", MethodWeave.ENTER, false);
            mv.visitInsn(Opcodes.POP);
        }
        super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        super.visitMaxs(maxStack + MORE_STACK, maxLocals);
    }
}
