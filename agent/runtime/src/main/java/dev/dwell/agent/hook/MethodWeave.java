package dev.dwell.agent.hook;

import java.util.Arrays;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.LocalVariablesSorter;

/** Calls the bridge at a method's start, before each return, and when it throws. */
final class MethodWeave extends LocalVariablesSorter {
    private static final String OBJECT = "java/lang/Object";
    private static final String THROWABLE = "java/lang/Throwable";
    static final String ENTER = "(ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
    private static final String EXIT = "(Ljava/lang/Object;Ljava/lang/Throwable;ILjava/lang/Object;)Ljava/lang/Object;";
    private static final int MORE_STACK = 6;

    private final boolean isStatic;
    private final String descriptor;
    private final Advice<?> advice;
    private final int site;
    private final boolean hasFrames;
    private final Label body = new Label();
    private int token;

    MethodWeave(MethodVisitor next, int access, String descriptor, Advice<?> advice, int site, boolean hasFrames) {
        super(Opcodes.ASM9, access, descriptor, next);
        this.isStatic = (access & Opcodes.ACC_STATIC) != 0;
        this.descriptor = descriptor;
        this.advice = advice;
        this.site = site;
        this.hasFrames = hasFrames;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        token = newLocal(Type.getObjectType(OBJECT));
        mv.visitLdcInsn(site);
        if (isStatic) {
            mv.visitInsn(Opcodes.ACONST_NULL);
        } else {
            mv.visitVarInsn(Opcodes.ALOAD, 0);
        }
        if (advice.allArguments) {
            passAllArguments();
        } else {
            passTwoObjects();
        }
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, Weaver.BRIDGE, "enter", ENTER, false);
        mv.visitVarInsn(Opcodes.ASTORE, token);
        mv.visitLabel(body);
    }

    private void passTwoObjects() {
        int slot = isStatic ? 0 : 1;
        int passed = 0;
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            if (passed < 2 && parameter.getSort() >= Type.ARRAY) {
                mv.visitVarInsn(Opcodes.ALOAD, slot);
                passed++;
            }
            slot += parameter.getSize();
        }
        for (; passed < 2; passed++) {
            mv.visitInsn(Opcodes.ACONST_NULL);
        }
    }

    private void passAllArguments() {
        Type[] parameters = Type.getArgumentTypes(descriptor);
        mv.visitLdcInsn(parameters.length);
        mv.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);
        for (int i = 0, slot = isStatic ? 0 : 1; i < parameters.length; slot += parameters[i++].getSize()) {
            boolean isInt = parameters[i].getSort() == Type.INT;
            if (isInt || parameters[i].getSort() >= Type.ARRAY) {
                mv.visitInsn(Opcodes.DUP);
                mv.visitLdcInsn(i);
                mv.visitVarInsn(isInt ? Opcodes.ILOAD : Opcodes.ALOAD, slot);
                if (isInt) {
                    boxInt();
                }
                mv.visitInsn(Opcodes.AASTORE);
            }
        }
        mv.visitInsn(Opcodes.ACONST_NULL);
    }

    private void boxInt() {
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode == Opcodes.ARETURN && advice.replace != null) {
            mv.visitInsn(Opcodes.ACONST_NULL);
            callExit();
            mv.visitTypeInsn(Opcodes.CHECKCAST, Type.getReturnType(descriptor).getInternalName());
        } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
            copyResult(opcode);
            mv.visitInsn(Opcodes.ACONST_NULL);
            callExit();
            mv.visitInsn(Opcodes.POP);
        }
        super.visitInsn(opcode);
    }

    /** The handler is added last, so that the method's own come first. */
    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        Label handler = new Label();
        mv.visitTryCatchBlock(body, handler, handler, null);
        mv.visitLabel(handler);
        if (hasFrames) {
            Object[] locals = new Object[token + 1];
            Arrays.fill(locals, Opcodes.TOP);
            locals[token] = OBJECT;
            mv.visitFrame(Opcodes.F_NEW, locals.length, locals, 1, new Object[] {THROWABLE});
        }
        mv.visitInsn(Opcodes.DUP);
        mv.visitInsn(Opcodes.ACONST_NULL);
        mv.visitInsn(Opcodes.SWAP);
        callExit();
        mv.visitInsn(Opcodes.POP);
        mv.visitInsn(Opcodes.ATHROW);
        super.visitMaxs(maxStack + MORE_STACK, maxLocals);
    }

    private void copyResult(int opcode) {
        if (opcode == Opcodes.ARETURN) {
            mv.visitInsn(Opcodes.DUP);
        } else if (descriptor.endsWith(")I")) {
            mv.visitInsn(Opcodes.DUP);
            boxInt();
        } else if (opcode == Opcodes.LRETURN) {
            mv.visitInsn(Opcodes.DUP2);
            mv.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
        } else {
            mv.visitInsn(Opcodes.ACONST_NULL);
        }
    }

    private void callExit() {
        mv.visitLdcInsn(site);
        mv.visitVarInsn(Opcodes.ALOAD, token);
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, Weaver.BRIDGE, "exit", EXIT, false);
    }
}
