package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.profile.Trust;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Requests do work that belongs elsewhere: they write logs, or look for classes. */
final class RequestPathRules {
    static final String LOGGING = "logging-in-requests";
    static final String CLASS_LOADING = "class-loading-in-requests";

    private static final List<String> LOGGERS = List.of(
            "ch.qos.logback.",
            "org.apache.logging.log4j.",
            "org.apache.log4j.",
            "java.util.logging.",
            "org.jboss.logmanager.",
            "org.slf4j.",
            "java.io.PrintStream.");
    private static final Predicate<Frame> LOADS = Evidence.named(
            "ClassLoader.loadClass",
            "ClassLoader.defineClass",
            "ClassLoader.getResource",
            "java.lang.Class.forName",
            "java.util.ServiceLoader");

    private static final double LEAST_SHARE = 0.2;
    private static final double LEAST_THREADS = 0.05;
    private static final double HEAVY_THREADS = 0.25;
    private static final double HEAVY_NANOS_PER_REQUEST = 1e6;
    private static final double SEVERE_THREADS = 0.75;

    private RequestPathRules() {}

    static List<Finding> logging(Evidence evidence) {
        return finding(
                evidence,
                RequestPathRules::logs,
                LOGGING,
                "Logging slows requests",
                "Log less there, or raise the level. An asynchronous appender takes the writing and its lock out of the request.");
    }

    /** A logging library's servlet filter is on the stack of all that a request does, and is not logging. */
    private static Profile logs(Profile profile) {
        return profile.holding(frame -> AppFrames.under(LOGGERS, frame.name())
                && !frame.name().endsWith(".doFilter")
                && !frame.name().contains(".access."));
    }

    static List<Finding> classLoading(Evidence evidence) {
        return finding(
                evidence,
                RequestPathRules::repeatedLoading,
                CLASS_LOADING,
                "Requests look for classes over and over",
                "Make the factory, parser or service once and keep it. A class that is not there is looked for in every jar, each time.");
    }

    /** Warming up loads classes from hundreds of callers, once each. What one caller keeps doing is no warm-up. */
    private static Profile repeatedLoading(Profile profile) {
        Stacks stacks = profile.stacks();
        int[] loading = stacks.nearest(LOADS);
        int[] initializing = stacks.nearest(Evidence.named(".<clinit>"));
        IntFunction<String> caller = row -> {
            int node = profile.stack(row);
            if (loading[node] == Stacks.ROOT || initializing[node] != Stacks.ROOT) {
                return "";
            }
            while (loading[node] != Stacks.ROOT) {
                node = stacks.parent(loading[node]);
            }
            return node == Stacks.ROOT ? "" : stacks.frame(node).name();
        };
        Set<String> heaviest = Evidence.leaders(profile, caller).keySet();
        return profile.where(row -> heaviest.contains(caller.apply(row)));
    }

    private static List<Finding> finding(
            Evidence evidence, UnaryOperator<Profile> select, String code, String cause, String advice) {
        Profile running = select.apply(inRequests(evidence.profile(Signal.CPU)));
        Profile waiting = select.apply(inRequests(evidence.profile(Signal.LOCK)));
        double threads = Evidence.threads(running) + Evidence.threads(waiting);
        Cost cost = Cost.ofThreads(evidence, evidence.threadNanos(running, waiting));
        if (cost == null
                || cost.share() < LEAST_SHARE
                || threads < LEAST_THREADS
                || running.totalCount() < Trust.FEW_SAMPLES / 2) {
            return List.of();
        }
        double perRequest = evidence.mostPerRequest(running) + evidence.mostPerRequest(waiting);
        Map<String, Double> places = evidence.places(running);
        return List.of(new Finding(
                        code,
                        Finding.Severity.of(
                                threads >= SEVERE_THREADS,
                                threads >= HEAVY_THREADS || perRequest >= HEAVY_NANOS_PER_REQUEST),
                        cause + Evidence.in(places.keySet()) + ".",
                        "That takes " + Units.fixed(Evidence.threads(running), 2) + " CPUs"
                                + (Evidence.threads(waiting) < 0.01
                                        ? ""
                                        : ", and " + Units.fixed(Evidence.threads(waiting), 2)
                                                + " threads wait for its locks")
                                + (perRequest > 0 ? ": " + Units.duration(perRequest) + " a request." : "."),
                        advice)
                .costing(cost)
                .with("cpus", Evidence.threads(running))
                .with("threadsWaiting", Evidence.threads(waiting))
                .in(Signal.CPU, List.copyOf(places.keySet())));
    }

    private static Profile inRequests(Profile profile) {
        return profile.where(row -> !profile.context(row).request().isEmpty());
    }
}
