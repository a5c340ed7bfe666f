package dev.dwell.e2e.agent;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs a main class below the system class loader, as a Spring Boot jar does. Arguments: its name, then its class path. */
public final class ChildLoader {
    private ChildLoader() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        URL[] path = new URL[arguments.length - 1];
        for (int i = 0; i < path.length; i++) {
            path[i] = new File(arguments[i + 1]).toURI().toURL();
        }
        ClassLoader loader = new URLClassLoader(path);
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass(arguments[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
}
