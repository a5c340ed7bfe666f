package dev.dwell.core.profile;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tells the application's own frames from those of the JDK and of libraries. */
public record AppFrames(List<String> prefixes) {
    /** Any Java frame outside the JDK and the common libraries is the application's. */
    public static final AppFrames DEFAULT = new AppFrames(List.of());

    /** The package of Dwell's own frames in a profiled JVM. */
    public static final String AGENT = "dev.dwell.agent.";

    private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

    /** The common libraries. */
    private static final List<String> LIBRARIES = List.of(
            "akka.",
            "ch.qos.logback.",
            "co.elastic.",
            "clojure.",
            "com.amazonaws.",
            "com.datastax.",
            "com.fasterxml.",
            "com.github.benmanes.",
            "com.google.common.",
            "com.google.gson.",
            "com.google.inject.",
            "com.google.protobuf.",
            "com.linecorp.armeria.",
            "com.mchange.",
            "com.microsoft.sqlserver.",
            "com.mongodb.",
            "com.mysql.",
            "com.querydsl.",
            "com.rabbitmq.",
            "com.zaxxer.hikari.",
            "dev.dwell.agent.",
            "dev.dwell.api.",
            "dev.dwell.otel.",
            "dev.dwell.shaded.",
            "feign.",
            "freemarker.",
            "graphql.",
            "groovy.",
            "io.agroal.",
            "io.github.resilience4j.",
            "io.grpc.",
            "io.lettuce.",
            "io.micrometer.",
            "io.micronaut.",
            "io.netty.",
            "io.opentelemetry.",
            "io.quarkus.",
            "io.r2dbc.",
            "io.reactivex.",
            "io.smallrye.",
            "io.undertow.",
            "io.vertx.",
            "jakarta.",
            "kotlin.",
            "kotlinx.",
            "liquibase.",
            "net.bytebuddy.",
            "ognl.",
            "okhttp3.",
            "okio.",
            "one.profiler.",
            "oracle.",
            "org.antlr.",
            "org.apache.",
            "org.aspectj.",
            "org.attoparser.",
            "org.bouncycastle.",
            "org.codehaus.groovy.",
            "org.eclipse.jetty.",
            "org.eclipse.persistence.",
            "org.ehcache.",
            "org.flywaydb.",
            "org.glassfish.",
            "org.h2.",
            "org.hibernate.",
            "org.hsqldb.",
            "org.jboss.",
            "org.jdbi.",
            "org.jooq.",
            "org.junit.",
            "org.mariadb.",
            "org.mybatis.",
            "org.objectweb.asm.",
            "org.openjdk.jmh.",
            "org.postgresql.",
            "org.quartz.",
            "org.redisson.",
            "org.slf4j.",
            "org.springframework.",
            "org.sqlite.",
            "org.thymeleaf.",
            "org.unbescape.",
            "org.wildfly.",
            "org.xnio.",
            "org.yaml.snakeyaml.",
            "reactor.",
            "redis.clients.",
            "retrofit2.",
            "scala.",
            "software.amazon.",
            "tools.jackson.");

    /** Compiled JSP pages and Spring's sample applications, which are under a library's prefix. */
    private static final List<String> NO_LIBRARIES = List.of("org.apache.jsp.", "org.springframework.samples.");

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
        if (isJdk(name)) {
            return Origin.JDK;
        }
        return prefixes.isEmpty() && (!under(LIBRARIES, name) || under(NO_LIBRARIES, name))
                ? Origin.APP
                : Origin.LIBRARY;
    }

    /** Whether a person wrote this frame as part of the application. Generated lambda and proxy classes have no source. */
    public boolean owns(Frame frame) {
        return origin(frame) == Origin.APP && !isGenerated(frame.name());
    }

    /** A proxy of an interface that is not public is in that interface's package. */
    public static boolean isGenerated(String name) {
        return name.contains("$$Lambda")
                || name.contains("CGLIB")
                || name.contains(".$Proxy.")
                || name.contains("$HibernateProxy.");
    }

    /** These prefixes, or the other's if none were given. */
    public AppFrames or(AppFrames other) {
        return prefixes.isEmpty() ? other : this;
    }

    /** The prefixes of both. An agent finds more of them as the application loads its classes. */
    public AppFrames plus(AppFrames other) {
        if (other.prefixes.isEmpty() || prefixes.equals(other.prefixes)) {
            return this;
        }
        Set<String> both = new TreeSet<>(prefixes);
        both.addAll(other.prefixes);
        return new AppFrames(List.copyOf(both));
    }

    public static boolean isJdk(String name) {
        return under(JDK, name);
    }

    /** Whether the name starts with one of the prefixes. */
    public static boolean under(List<String> prefixes, String name) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
