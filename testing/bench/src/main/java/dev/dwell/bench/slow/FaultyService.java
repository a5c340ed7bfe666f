package dev.dwell.bench.slow;

import com.sun.net.httpserver.HttpServer;
import dev.dwell.e2e.agent.Work;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.Executors;

/** Serves each fault as {@code /METHOD?MILLIS}, and never calls Dwell. The argument is the database's URL. */
public final class FaultyService {
    private interface Step {
        void run(int millis) throws Exception;
    }

    private FaultyService() {}

    public static void main(String[] arguments) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 64);
        server.setExecutor(Executors.newCachedThreadPool());

        DatabaseFaults database = new DatabaseFaults(arguments[0]);
        serve(server, "loadOneByOne", database::loadOneByOne);
        serve(server, "scan", database::scan);
        serve(server, "scanToUpdate", database::scanToUpdate);
        serve(server, "debit", millis -> database.debit());
        serve(server, "audit", database::audit);
        serve(server, "holdConnection", database::holdConnection);
        serve(server, "readBalance", millis -> database.readBalance());
        server.createContext("/connectionsInUse", exchange -> {
            byte[] count = String.valueOf(database.connectionsInUse()).getBytes(StandardCharsets.US_ASCII);
            exchange.sendResponseHeaders(200, count.length);
            exchange.getResponseBody().write(count);
            exchange.close();
        });

        Faults faults = new Faults();
        Map.<String, Step>of(
                        "compute", faults::compute,
                        "sleep", faults::sleep,
                        "enterMonitor", faults::enterMonitor,
                        "takeLock", faults::takeLock,
                        "readSocket", faults::readSocket,
                        "callHttpClient", faults::callHttpClient)
                .forEach((name, fault) -> serve(server, name, millis -> {
                    Work.sleep(5);
                    if (millis > 0) {
                        fault.run(millis);
                    }
                }));

        server.start();
        System.out.println(
                "Listening on http://127.0.0.1:" + server.getAddress().getPort());
        System.in.readAllBytes();
        System.exit(0);
    }

    private static void serve(HttpServer server, String name, Step step) {
        server.createContext("/" + name, exchange -> {
            try {
                step.run(Integer.parseInt(exchange.getRequestURI().getQuery()));
            } catch (Exception e) {
                throw new IOException(e);
            }
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
    }
}
