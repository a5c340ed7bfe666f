package dev.dwell.agent.request;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Takes a segment for an id once too many others have stood in its place, as in a scan or under {@code /users/}. */
final class PathNames {
    static final int MAX_SIBLINGS = 40;
    private static final int MAX_PARENTS = 2000;

    private final Map<String, Set<String>> segmentsByParent = new ConcurrentHashMap<>();
    private volatile boolean crowded;

    /** The name is a method, a space and a path. */
    String fold(String name) {
        String[] segments = name.split("/");
        StringBuilder folded = new StringBuilder(segments[0]);
        for (int i = 1; i < segments.length; i++) {
            boolean kept = segments[i].equals("{id}") || admit(folded.toString(), segments[i]);
            folded.append('/').append(kept ? segments[i] : "{id}");
        }
        return segments.length == 1 ? name : folded.toString();
    }

    private boolean admit(String parent, String segment) {
        Set<String> siblings = segmentsByParent.get(parent);
        if (siblings == null && segmentsByParent.size() < MAX_PARENTS) {
            Set<String> fresh = ConcurrentHashMap.newKeySet();
            siblings = Objects.requireNonNullElse(segmentsByParent.putIfAbsent(parent, fresh), fresh);
        }
        if (siblings != null && (siblings.contains(segment) || siblings.size() < MAX_SIBLINGS)) {
            siblings.add(segment);
            return true;
        }
        crowded = true;
        return false;
    }

    /** Whether a segment has been turned away since the last {@link #keepOnly}. */
    boolean isCrowded() {
        return crowded;
    }

    void keepOnly(Stream<String> names) {
        segmentsByParent.clear();
        names.forEach(this::fold);
        crowded = false;
    }
}
