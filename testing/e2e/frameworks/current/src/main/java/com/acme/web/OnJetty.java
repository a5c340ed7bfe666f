package com.acme.web;

import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

public final class OnJetty {
    private OnJetty() {}

    public static void main(String[] arguments) throws Exception {
        Server server = new Server();
        serve(server, new ServerConnector(server));
    }

    static void serve(Server server, ServerConnector connector) throws Exception {
        ServletContextHandler context = new ServletContextHandler();
        context.setContextPath("/store");
        context.addServlet(StoreServlet.class, "/*").setAsyncSupported(true);
        context.addFilter(AuditFilter.class, "/*", EnumSet.of(DispatcherType.REQUEST))
                .setAsyncSupported(true);
        connector.setHost("127.0.0.1");
        server.addConnector(connector);
        server.setHandler(context);
        server.start();
        Console.serveUntilInputEnds(server.getURI().getPort());
        server.stop();
    }
}
