package com.acme.web;

import io.undertow.Undertow;
import java.util.Map;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The store on a server that has one thread for its requests. The arguments are the server's name and a folder. */
public final class WithOneWorker {
    private WithOneWorker() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("tomcat")) {
            OnTomcat.serve(arguments[1], "/*", new StoreServlet(), Map.of(), 1);
        } else if (arguments[0].equals("jetty")) {
            // One more each accepts and selects.
            Server server = new Server(new QueuedThreadPool(3, 3, 60_000, 0, null, null));
            OnJetty.serve(server, new ServerConnector(server, 1, 1));
        } else {
            OnUndertow.serve(Undertow.builder().setWorkerThreads(1));
        }
    }
}
