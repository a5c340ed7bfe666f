package dev.dwell.core.request;

import dev.dwell.core.Note;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a source could have counted requests with. The sets hold names of the agent's hooks.
 *
 * @param found those whose framework the application has loaded
 * @param failed those that switched themselves off
 */
public record HookReport(Source source, Set<String> enabled, Set<String> found, Set<String> failed) {
    /** The code of the note which says that no request was counted, and why. */
    public static final String NO_REQUESTS = "no-requests";

    public static final HookReport FOREIGN = without(Source.FOREIGN);

    private static final List<String> SERVERS =
            List.of("servlet", "netty", "jdk-http-server", "grpc", "kafka", "scheduled");
    private static final String OTHER_WAYS =
            "If there was traffic, name the methods that handle it in dwell.request.methods, or run under OpenTelemetry.";

    /** From the one that tells least. */
    public enum Source {
        NO_DATA,
        FOREIGN,
        AGENT_WITHOUT_HOOKS,
        AGENT
    }

    public static HookReport without(Source source) {
        return new HookReport(source, Set.of(), Set.of(), Set.of());
    }

    public HookReport plus(HookReport other) {
        return new HookReport(
                Collections.max(List.of(source, other.source)),
                union(enabled, other.enabled),
                union(found, other.found),
                union(failed, other.failed));
    }

    private static Set<String> union(Set<String> one, Set<String> other) {
        Set<String> both = new TreeSet<>(one);
        both.addAll(other);
        return both;
    }

    /** A note with the reason if no request was counted, and none if any was. */
    public List<Note> notes(long counted) {
        return counted > 0 ? List.of() : List.of(new Note(NO_REQUESTS, "No request was counted: " + reason()));
    }

    private String reason() {
        return switch (source) {
            case NO_DATA -> "the service has no data in this time range.";
            case FOREIGN -> "the source is not from Dwell's agent, and only that counts requests.";
            case AGENT_WITHOUT_HOOKS ->
                "this version of the agent has no hooks to find requests with. Upgrade it, or run under OpenTelemetry.";
            case AGENT -> hooksReason();
        };
    }

    private String hooksReason() {
        if (!failed.isEmpty()) {
            return "a hook failed and switched itself off (" + listed(failed) + "). The application's log says why.";
        }
        if (enabled.isEmpty()) {
            return "dwell.hooks has switched off the hooks that find requests.";
        }
        List<String> watched = found.stream().filter(enabled::contains).toList();
        if (!watched.isEmpty()) {
            return "the agent's hooks are in place (" + listed(watched) + "), but no request ended in this time range.";
        }
        return enabled.containsAll(SERVERS)
                ? "the agent found no server that it knows in use (" + String.join(", ", SERVERS) + "). " + OTHER_WAYS
                : "dwell.hooks leaves on only " + listed(enabled) + ", and the agent found no such server in use. "
                        + OTHER_WAYS;
    }

    private static String listed(Collection<String> names) {
        return String.join(", ", new TreeSet<>(names));
    }
}
