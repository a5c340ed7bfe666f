package dev.dwell.e2e.agent;

import com.sun.net.httpserver.HttpServer;
import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;

/** A container that runs an application in a loader of its own, drops it, and exits once that loader has been collected. */
public final class Redeploys {
    private Redeploys() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        URL url = new URL("http", "127.0.0.1", server.getAddress().getPort(), "/");
        ExecutorService pool = Executors.newSingleThreadExecutor();
        // A thread that the application's code started would itself keep the loader.
        url.openStream().close();
        Work.get(pool.submit(() -> {}));

        WeakReference<ClassLoader> loader = deploy(pool, url);
        for (int second = 0; second < 120 && loader.get() != null; second++) {
            Work.sleep(1000);
            System.gc();
        }
        System.out.println(loader.get() == null ? "collected" : "kept");
        System.exit(0);
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> deploy(ExecutorService pool, URL url)
            throws IOException, ReflectiveOperationException {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(new File(entry).toURI().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(new URL[0]), ClassLoader.getPlatformClassLoader())) {
            Object application = loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();
            ((BiConsumer<ExecutorService, URL>) application).accept(pool, url);
            return new WeakReference<>(loader);
        }
    }

    /** Does what makes the agent keep stacks: it is slow, hands work over, and calls. */
    public static final class Application implements BiConsumer<ExecutorService, URL> {
        @Override
        public void accept(ExecutorService pool, URL url) {
            try (Request request = Dwell.request("hand over and call")) {
                Work.get(pool.submit(() -> {}));
                url.openStream().close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            try (Request request = Dwell.request("slow")) {
                Work.sleep(1500);
            }
        }
    }
}
