package dev.dwell.cli.server;

import dev.dwell.cli.output.Terminal;
import dev.dwell.server.Node;
import dev.dwell.server.http.DwellServer;
import dev.dwell.server.http.Links;
import dev.dwell.server.http.Listener;
import java.util.Objects;

/** Runs a node until the process is told to stop, and then drains it. */
final class Serving {
    private Serving() {}

    /**
     * Does not return.
     *
     * @param afterwards runs once the node is closed
     */
    static void untilStopped(Listener listener, Node node, Links links, Runnable afterwards)
            throws InterruptedException {
        String version = Objects.requireNonNullElse(Serving.class.getPackage().getImplementationVersion(), "unknown");
        DwellServer server = new DwellServer(listener, node, version, links);
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            server.close();
                            node.close();
                            afterwards.run();
                            // Stopping on a signal is a server's normal end, not a failure.
                            Runtime.getRuntime().halt(0);
                        },
                        "dwell-stop"));
        new Terminal().line("Dwell is at " + server.url());
        System.out.flush();
        Thread.currentThread().join();
    }
}
