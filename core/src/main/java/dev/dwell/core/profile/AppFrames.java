package dev.dwell.core.profile;

import java.util.List;

/** Tells the application's own frames from those of the JDK and of libraries. */
public record AppFrames(List<String> prefixes) {
    /** Any Java frame outside the JDK and the common libraries is the application's. */
    public static final AppFrames DEFAULT = new AppFrames(List.of());

    private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

    /** The common libraries, as docs/numbers.md lists them. */
    public static final List<String> LIBRARIES = List.of(
            "akka.",
            "ch.qos.logback.",
            "clojure.",
            "com.fasterxml.",
            "com.github.benmanes.",
            "com.google.common.",
            "com.google.gson.",
            "com.google.inject.",
            "com.google.protobuf.",
            "com.linecorp.armeria.",
            "com.microsoft.sqlserver.",
            "com.mongodb.",
            "com.mysql.",
            "com.zaxxer.hikari.",
            "dev.dwell.agent.",
            "dev.dwell.api.",
            "dev.dwell.otel.",
            "feign.",
            "groovy.",
            "io.grpc.",
            "io.lettuce.",
            "io.micrometer.",
            "io.micronaut.",
            "io.netty.",
            "io.opentelemetry.",
            "io.quarkus.",
            "io.r2dbc.",
            "io.reactivex.",
            "io.undertow.",
            "io.vertx.",
            "jakarta.",
            "kotlin.",
            "kotlinx.",
            "net.bytebuddy.",
            "okhttp3.",
            "okio.",
            "one.profiler.",
            "oracle.",
            "org.apache.",
            "org.aspectj.",
            "org.codehaus.groovy.",
            "org.eclipse.jetty.",
            "org.glassfish.",
            "org.h2.",
            "org.hibernate.",
            "org.jboss.",
            "org.jooq.",
            "org.junit.",
            "org.mariadb.",
            "org.objectweb.asm.",
            "org.openjdk.jmh.",
            "org.postgresql.",
            "org.slf4j.",
            "org.springframework.",
            "org.sqlite.",
            "org.wildfly.",
            "org.xnio.",
            "reactor.",
            "redis.clients.",
            "scala.",
            "software.amazon.",
            "tools.jackson.");

    public enum Origin {
        APP,
        LIBRARY,
        JDK,
        NATIVE,
        KERNEL,
        SYNTHETIC
    }

    public AppFrames {
        prefixes = List.copyOf(prefixes);
    }

    public Origin origin(Frame frame) {
        return switch (frame.kind()) {
            case NATIVE -> Origin.NATIVE;
            case KERNEL -> Origin.KERNEL;
            case SYNTHETIC -> Origin.SYNTHETIC;
            case JAVA -> javaOrigin(frame.name());
        };
    }

    private Origin javaOrigin(String name) {
        if (under(prefixes, name)) {
            return Origin.APP;
        }
        if (under(JDK, name)) {
            return Origin.JDK;
        }
        return prefixes.isEmpty() && !under(LIBRARIES, name) ? Origin.APP : Origin.LIBRARY;
    }

    /** Whether a person wrote this frame as part of the application. Generated lambda and proxy classes have no source. */
    public boolean owns(Frame frame) {
        return origin(frame) == Origin.APP
                && !frame.name().contains("$$Lambda")
                && !frame.name().contains("CGLIB");
    }

    /** These prefixes, or the other's if none were given. */
    public AppFrames or(AppFrames other) {
        return prefixes.isEmpty() ? other : this;
    }

    private static boolean under(List<String> prefixes, String name) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
