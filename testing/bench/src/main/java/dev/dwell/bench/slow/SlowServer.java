package dev.dwell.bench.slow;

import com.sun.net.httpserver.HttpServer;
import dev.dwell.e2e.agent.Work;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.Executors;

/** A loopback HTTP server that answers after as many milliseconds as the path says. */
final class SlowServer {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);

    SlowServer() throws IOException {
        server.createContext("/", exchange -> {
            Work.sleep(Long.parseLong(exchange.getRequestURI().getPath().substring(1)));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
    }

    URI url(int millis) {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/" + millis);
    }
}
