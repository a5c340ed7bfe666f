package com.acme.web;

import java.io.IOException;
import java.util.Map;
import org.apache.catalina.LifecycleException;
import org.jboss.resteasy.plugins.server.servlet.HttpServlet30Dispatcher;

/** The argument is a folder for Tomcat's files. */
public final class OnResteasy {
    private OnResteasy() {}

    public static void main(String[] arguments) throws IOException, LifecycleException {
        OnTomcat.serve(
                arguments[0],
                "/api/*",
                new HttpServlet30Dispatcher(),
                Map.of(
                        "jakarta.ws.rs.Application",
                        StoreApplication.class.getName(),
                        "resteasy.servlet.mapping.prefix",
                        "/api"));
    }
}
