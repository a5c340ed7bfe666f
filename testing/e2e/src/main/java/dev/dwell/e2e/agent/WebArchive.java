package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.e2e.kit.Product;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;

/** Runs the class that its first argument names with a copy of the API of its own, as a servlet container would. */
public final class WebArchive {
    private WebArchive() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        URL[] own = {
            Product.locationOf(WebArchive.class).toUri().toURL(),
            Product.locationOf(Dwell.class).toUri().toURL()
        };
        try (URLClassLoader loader = new URLClassLoader(own, ClassLoader.getPlatformClassLoader())) {
            loader.loadClass(arguments[0]).getMethod("main", String[].class).invoke(null, (Object)
                    Arrays.copyOfRange(arguments, 1, arguments.length));
        }
    }
}
