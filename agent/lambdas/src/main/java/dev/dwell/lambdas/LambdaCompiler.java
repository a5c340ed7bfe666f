package dev.dwell.lambdas;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Replaces each lambda and method reference in a folder of class files with an ordinary class. The JVM links a lambda when
 * it is first reached, and if the heap is full just then, that lambda fails for good. A class is simply loaded again.
 */
public final class LambdaCompiler {
    private LambdaCompiler() {}

    public static void main(String[] arguments) throws IOException {
        compile(Path.of(arguments[0]));
    }

    static void compile(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                ClassNode host = new ClassNode();
                new ClassReader(Files.readAllBytes(file)).accept(host, 0);
                List<Lambda> lambdas = replaceLambdas(host);
                for (Lambda lambda : lambdas) {
                    lambda.addBodyToHost();
                    Files.write(folder.resolve(lambda.className() + ".class"), lambda.classFile());
                }
                if (!lambdas.isEmpty()) {
                    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                    host.accept(writer);
                    Files.write(file, writer.toByteArray());
                }
            }
        }
    }

    private static List<Lambda> replaceLambdas(ClassNode host) {
        List<Lambda> lambdas = new ArrayList<>();
        for (MethodNode method : host.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site) {
                    if (!site.bsm.getName().equals("metafactory")) {
                        throw new IllegalArgumentException(host.name + "." + method.name + " is linked by "
                                + site.bsm.getName() + ", and only plain lambdas can be compiled");
                    }
                    Lambda lambda = new Lambda(host, site, lambdas.size() + 1);
                    method.instructions.set(site, lambda.creation());
                    lambdas.add(lambda);
                }
            }
        }
        return lambdas;
    }
}
