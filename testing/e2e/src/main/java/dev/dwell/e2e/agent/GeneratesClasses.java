package dev.dwell.e2e.agent;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Defines classes and drops them, as a script engine or a query compiler does. It goes on up to each number on its
 * input, and prints its RSS.
 */
public final class GeneratesClasses {
    private static final int METHODS = 1000;

    private GeneratesClasses() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        byte[] script = classFile();
        System.out.println("ready");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        int classes = 0;
        for (String line = in.readLine(); line != null && !line.equals("exit"); line = in.readLine()) {
            while (classes < Integer.parseInt(line)) {
                Class.forName("Script", true, new Loader(script));
                if (++classes % 200 == 0) {
                    System.gc();
                }
            }
            String pages = Files.readString(Path.of("/proc/self/statm")).split(" ", 3)[1];
            System.out.println(classes + " classes, " + Long.parseLong(pages) / 256 + " MB");
        }
    }

    private static byte[] classFile() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(52);
        // Constants: the class and its superclass at 1 and 2, three texts, and from 6 on the methods' names.
        out.writeShort(6 + METHODS);
        out.write(new byte[] {7, 0, 3, 7, 0, 4});
        for (String text : new String[] {"Script", "java/lang/Object", "()V"}) {
            out.write(1);
            out.writeUTF(text);
        }
        for (int i = 0; i < METHODS; i++) {
            out.write(1);
            out.writeUTF("step" + i);
        }
        writeShorts(out, Modifier.ABSTRACT, 1, 2, 0, 0, METHODS);
        for (int i = 0; i < METHODS; i++) {
            writeShorts(out, Modifier.ABSTRACT, 6 + i, 5, 0);
        }
        out.writeShort(0);
        return bytes.toByteArray();
    }

    private static void writeShorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values) {
            out.writeShort(value);
        }
    }

    private static final class Loader extends ClassLoader {
        Loader(byte[] script) {
            defineClass("Script", script, 0, script.length);
        }
    }
}
