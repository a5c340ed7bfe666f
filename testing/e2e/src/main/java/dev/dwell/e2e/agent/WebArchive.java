package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.e2e.kit.Product;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs {@link KnownWork} in a class loader that has its own copy of the API, as a servlet container would. */
public final class WebArchive {
    private WebArchive() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        URL[] own = {
            Product.locationOf(WebArchive.class).toUri().toURL(),
            Product.locationOf(Dwell.class).toUri().toURL()
        };
        try (URLClassLoader loader = new URLClassLoader(own, ClassLoader.getPlatformClassLoader())) {
            loader.loadClass(KnownWork.class.getName())
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) arguments);
        }
    }
}
