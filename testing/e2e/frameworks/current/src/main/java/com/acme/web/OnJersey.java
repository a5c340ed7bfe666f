package com.acme.web;

import java.io.IOException;
import java.util.Map;
import org.apache.catalina.LifecycleException;
import org.glassfish.jersey.servlet.ServletContainer;

/** The argument is a folder for Tomcat's files. */
public final class OnJersey {
    private OnJersey() {}

    public static void main(String[] arguments) throws IOException, LifecycleException {
        OnTomcat.serve(
                arguments[0],
                "/api/*",
                new ServletContainer(),
                Map.of("jakarta.ws.rs.Application", StoreApplication.class.getName()));
    }
}
