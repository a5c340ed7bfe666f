package dev.dwell.e2e.agent;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A web service under a security manager, which it installs itself if the JVM has none. It serves until its input ends. */
@SuppressWarnings("removal")
public final class Sandboxed {
    private static final ExecutorService POOL = Executors.newFixedThreadPool(1);

    private Sandboxed() {}

    /** With an argument, it first hands that to the agent's entry point, as only the JVM may. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        if (System.getSecurityManager() == null) {
            System.setSecurityManager(new SecurityManager());
        }
        for (String argument : arguments) {
            Class.forName("dev.dwell.agent.boot.DwellAgent")
                    .getMethod("agentmain", String.class, Instrumentation.class)
                    .invoke(null, argument, null);
        }
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/pool", exchange -> answer(exchange, () -> Work.get(POOL.submit(Sandboxed::compute))));
        server.createContext(
                "/thread", exchange -> answer(exchange, () -> Work.join(Work.start("helper", Sandboxed::compute))));
        server.start();
        System.out.println(
                "Listening on http://127.0.0.1:" + server.getAddress().getPort());
        Work.obey(line -> {});
        System.exit(0);
    }

    private static void answer(HttpExchange exchange, Runnable work) throws IOException {
        work.run();
        exchange.sendResponseHeaders(200, -1);
        exchange.close();
    }

    private static void compute() {
        Work.burnCpu(600);
    }
}
