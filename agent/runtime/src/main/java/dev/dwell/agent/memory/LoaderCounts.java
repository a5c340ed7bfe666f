package dev.dwell.agent.memory;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.jvm.Internals;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The commonest kinds of class loader, with how many of each have a class loaded. */
final class LoaderCounts {
    private static final int KINDS = 3;

    private final Internals internals;
    private Map<String, Integer> counts = Map.of();
    private long classesCounted;

    LoaderCounts(Internals internals) {
        this.internals = internals;
    }

    Map<String, Integer> last() {
        return counts;
    }

    /** For after a collection that could unload classes. It walks them all, so only if there are more or fewer. */
    void recount(long classes) {
        if (Math.abs(classes - classesCounted) <= classes / 1000) {
            return;
        }
        classesCounted = classes;
        Set<ClassLoader> loaders = Collections.newSetFromMap(new IdentityHashMap<>());
        Map<String, Integer> all = new HashMap<>();
        for (Class<?> type : internals.loadedClasses()) {
            ClassLoader loader = type.getClassLoader();
            // Reflection makes one for each method that it calls often, and the hooks make some.
            if (loader != null
                    && loaders.add(loader)
                    && !loader.getClass().getName().startsWith("jdk.internal.")
                    && !loader.getClass().getName().startsWith("dev.dwell.agent.")) {
                all.merge(Identity.clip(loader.getClass().getName()), 1, Integer::sum);
            }
        }
        counts = all.entrySet().stream()
                .filter(kind -> kind.getValue() > 1)
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(KINDS)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
