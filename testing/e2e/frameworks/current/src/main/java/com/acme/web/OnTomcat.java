package com.acme.web;

import jakarta.servlet.Servlet;
import java.io.IOException;
import java.util.Map;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;

/** The argument is a folder for Tomcat's files. */
public final class OnTomcat {
    private OnTomcat() {}

    public static void main(String[] arguments) throws IOException, LifecycleException {
        serve(arguments[0], "/*", new StoreServlet(), Map.of());
    }

    static void serve(String folder, String mapping, Servlet servlet, Map<String, String> parameters)
            throws IOException, LifecycleException {
        serve(folder, mapping, servlet, parameters, 200);
    }

    static void serve(String folder, String mapping, Servlet servlet, Map<String, String> parameters, int threads)
            throws IOException, LifecycleException {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(folder);
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getConnector().setProperty("maxThreads", Integer.toString(threads));
        Context context = tomcat.addContext("/store", null);

        Wrapper wrapper = Tomcat.addServlet(context, "store", servlet);
        wrapper.setAsyncSupported(true);
        wrapper.setLoadOnStartup(1);
        parameters.forEach(wrapper::addInitParameter);
        wrapper.addMapping(mapping);

        FilterDef filter = new FilterDef();
        filter.setFilterName("audit");
        filter.setFilter(new AuditFilter());
        filter.setAsyncSupported("true");
        context.addFilterDef(filter);
        FilterMap everywhere = new FilterMap();
        everywhere.setFilterName("audit");
        everywhere.addURLPattern("/*");
        context.addFilterMap(everywhere);

        tomcat.start();
        Console.serveUntilInputEnds(tomcat.getConnector().getLocalPort());
        tomcat.stop();
        System.exit(0);
    }
}
