package dev.dwell.agent.config;

import dev.dwell.protocol.v1.ProcessInfo;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a JVM runs. The host's name is not looked up, since that could wait for DNS and would load the resolver early. */
public final class ProcessFacts {
    private static final Pattern IN_CGROUP = Pattern.compile("[/-]([0-9a-f]{64})(?:\\.scope)?$", Pattern.MULTILINE);

    /** With a private cgroup namespace, the runtime's own copy of {@code /etc/hostname} is all that tells. */
    private static final Pattern IN_MOUNTS =
            Pattern.compile("containers/([0-9a-f]{64})/(?:userdata/)?hostname /etc/hostname ");

    private ProcessFacts() {}

    /** @param read gives a file's text, or nothing if there is none */
    public static ProcessInfo.Builder find(
            Map<String, String> environment, Map<String, String> labels, UnaryOperator<String> read) {
        String host = first(
                labels.getOrDefault("host", ""),
                read.apply("/proc/sys/kernel/hostname"),
                environment.getOrDefault("HOSTNAME", ""),
                environment.getOrDefault("COMPUTERNAME", ""));
        String pod = first(
                labels.getOrDefault("pod", ""),
                labels.getOrDefault("k8s.pod.name", ""),
                environment.getOrDefault("POD_NAME", ""),
                environment.containsKey("KUBERNETES_SERVICE_HOST") ? environment.getOrDefault("HOSTNAME", host) : "");
        String container = first(
                match(IN_CGROUP, read.apply("/proc/self/cgroup")),
                match(IN_MOUNTS, read.apply("/proc/self/mountinfo")));
        return ProcessInfo.newBuilder().setHost(host).setPod(pod).setContainer(container);
    }

    private static String match(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? matcher.group(1) : "";
    }

    private static String first(String... candidates) {
        return Identity.clip(Stream.of(candidates)
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse(""));
    }
}
