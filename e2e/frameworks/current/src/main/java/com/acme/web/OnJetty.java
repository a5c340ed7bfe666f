package com.acme.web;

import jakarta.servlet.DispatcherType;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

public final class OnJetty {
    private OnJetty() {}

    public static void main(String[] arguments) throws Exception {
        ServletContextHandler context = new ServletContextHandler();
        context.setContextPath("/store");
        context.addServlet(StoreServlet.class, "/*").setAsyncSupported(true);
        context.addFilter(AuditFilter.class, "/*", EnumSet.of(DispatcherType.REQUEST))
                .setAsyncSupported(true);
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        server.setHandler(context);
        server.start();
        Console.serveUntilInputEnds(server.getURI().getPort());
        server.stop();
    }
}
