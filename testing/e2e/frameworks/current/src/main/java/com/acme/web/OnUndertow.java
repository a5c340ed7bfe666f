package com.acme.web;

import io.undertow.Handlers;
import io.undertow.Undertow;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentManager;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.net.InetSocketAddress;

public final class OnUndertow {
    private OnUndertow() {}

    public static void main(String[] arguments) throws IOException, ServletException {
        serve(Undertow.builder());
    }

    static void serve(Undertow.Builder builder) throws IOException, ServletException {
        DeploymentManager deployment = Servlets.defaultContainer()
                .addDeployment(Servlets.deployment()
                        .setClassLoader(OnUndertow.class.getClassLoader())
                        .setDeploymentName("store")
                        .setContextPath("/store")
                        .addServlet(Servlets.servlet(StoreServlet.class)
                                .setAsyncSupported(true)
                                .addMapping("/*"))
                        .addFilter(Servlets.filter("audit", AuditFilter.class).setAsyncSupported(true))
                        .addFilterUrlMapping("audit", "/*", DispatcherType.REQUEST));
        deployment.deploy();
        Undertow server = builder.addHttpListener(0, "127.0.0.1")
                .setHandler(Handlers.path().addPrefixPath("/store", deployment.start()))
                .build();
        server.start();
        Console.serveUntilInputEnds(
                ((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort());
        server.stop();
    }
}
